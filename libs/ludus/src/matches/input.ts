// What one bot's process read on its standard input in a stored match. A replay does not hold that, so it is worked out
// from the moves or the transcript, and checked against the checksum that was taken in play.

import {
  InputError,
  describeCut,
  paceOf,
  whySeedIsWithheld,
  whyUnrepeatable,
  type PublicReplay,
} from '@ludus/contracts';
import { count } from '@ludus/format';
import { SILENCE, type Exchange, type Seat } from '@ludus/match';
import { longReplyFault, startOf, type Invocation, type Player } from '@ludus/runners';
import { crc32 } from 'node:zlib';
import type { Ludus } from '../ludus.ts';
import { arenaOf } from '../playing/local-arena.ts';
import { REPLAY_REMOVED } from '../text.ts';
import { seatLetter } from './exchanges.ts';
import { botsBySeat, entrantsBySeat, repeatMatch, type PastMatch } from './replays.ts';

export interface ProcessInput extends Invocation {
  readonly bytes: Buffer;
}

interface Wanted {
  readonly stored: PastMatch;
  readonly replay: PublicReplay;
  readonly seat: Seat;
  readonly seed: number;
}

const refusal = ({ match }: PastMatch, why: string, code?: 'forbidden') =>
  new InputError(`that input of match ${match.id} cannot be given: ${why}`, code);

/** By its name in the match, or else by its seat's letter. */
function seatNamed({ match }: PastMatch, name: string): Seat {
  const seats = [...match.seats.keys()];
  const [named, twin] = seats.filter((seat) => match.seats[seat]?.bot === name);
  const seat = named ?? seats.find((each) => seatLetter(each) === name);
  if (seat !== undefined && twin === undefined) return seat;
  const choices = match.seats.map(({ bot }, each) => `${seatLetter(each)} (${bot})`).join(', ');
  const problem = seat === undefined ? 'did not play' : 'has more than one seat';
  throw new InputError(
    `"${name}" ${problem} in match ${match.id}; give the letter of one of ${choices}`,
  );
}

const hasClock = (stored: PastMatch, seat: Seat) =>
  paceOf(stored.conditions, entrantsBySeat(stored)[seat]?.pace).tc !== undefined;

/** The moves of a removed replay can be played again, but neither its clocks nor a referee's own words would be sure. */
async function replayOf(ludus: Ludus, stored: PastMatch, seat: Seat): Promise<PublicReplay> {
  if (stored.replay) return stored.replay;
  if (stored.conditions.referee ?? hasClock(stored, seat))
    throw refusal(stored, 'its replay was removed to save space');
  ludus.notice(`${REPLAY_REMOVED}, so it is played again`);
  const { same, replay } = await repeatMatch(ludus, stored);
  if (same) return replay;
  throw refusal(stored, 'played again, the match comes out differently');
}

function fromTranscript({ stored, replay, seat }: Wanted): Buffer {
  const { transcript, faults, inputs } = replay;
  const lastTurn = faults.find((fault) => fault.seat === seat)?.turn;
  const asked = transcript?.turns.slice(0, lastTurn).map(({ asked }) => asked[seat]?.input ?? '');
  const answered = Buffer.from(asked?.join('') ?? '');
  const missing = (inputs?.[seat]?.bytes ?? answered.length) - answered.length;
  const cutAt = transcript?.cutAt;
  if (cutAt !== undefined && (lastTurn ?? Infinity) >= cutAt && (missing > 0 || !inputs))
    throw refusal(stored, describeCut(cutAt).replace(/^T/, 't'));
  const unanswered = Buffer.from(transcript?.unanswered?.[seat] ?? '');
  return missing > 0 ? Buffer.concat([answered, unanswered.subarray(-missing)]) : answered;
}

/** A bot that has made an illegal move is still told what follows. One that has failed in any other way is not. */
function stopOf({ stored, replay, seat }: Wanted): number | undefined {
  const { message: tooLong } = longReplyFault(stored.conditions);
  return replay.faults.find(
    (fault) => fault.seat === seat && (fault.kind !== 'illegal' || fault.message === tooLong),
  )?.turn;
}

async function fromMoves(ludus: Ludus, wanted: Wanted, player: Player, careful: boolean) {
  const { stored, replay, seat, seed } = wanted;
  const { conditions, match } = stored;
  const { protocol } = player;
  const grants = botsBySeat(stored);
  // Of the others, only their clocks matter.
  const seated = entrantsBySeat(stored).map(({ runner }, each) =>
    each === seat
      ? player
      : {
          protocol,
          ...(runner !== 'isolate' && runner !== 'url' && { startsOnTheClock: true as const }),
        },
  );
  const outcome = match.seats.map(({ rank, score, rounds }) => ({
    rank,
    score,
    ...(rounds !== undefined && { rounds }),
  }));
  const retold = { seat, replay, outcome, stoppedAt: stopOf(wanted) };
  const texts: string[] = [];
  const ask = async (exchange: Exchange) => {
    if (texts.push(exchange.message.text) > 1 || !protocol.engine) return SILENCE;
    // The options that an engine is sent depend on those that it lists.
    player.sit(seat, seed, careful, grants[seat]);
    const greeting = await player.ask([], exchange);
    if (!greeting.fault) await player.leave([]);
    return greeting;
  };
  const arena = await arenaOf(ludus);
  await arena.retell(conditions, { ...startOf(conditions, seed, seated, grants), retold }, ask);
  return Buffer.from(texts.join(''));
}

/** What may be wrong with the input of a match that has no checksums. */
function doubtsOf(wanted: Wanted, { protocol }: Player): string[] {
  const { stored, seat } = wanted;
  const stoppedAt = stopOf(wanted);
  const doubts = {
    'a clock may be 1 ms off': hasClock(stored, seat) && !stored.conditions.referee,
    'the bot may have failed before the last lines':
      stoppedAt !== undefined && (protocol.name === 'uhp' || (stoppedAt === 0 && protocol.engine)),
    "what followed the bot's last answer may be missing":
      stored.conditions.referee?.protocol === 'command',
  };
  return Object.entries(doubts).flatMap(([doubt, holds]) => (holds ? doubt : []));
}

function check(ludus: Ludus, wanted: Wanted, player: Player, whole: Buffer): Buffer {
  const sent = wanted.replay.inputs?.[wanted.seat];
  if (!sent) {
    const doubts = [
      'the match was stored without a checksum of the input',
      ...doubtsOf(wanted, player),
    ];
    ludus.warn(doubts.join('; '));
    return whole;
  }
  // A replay does not say at which of a turn's messages a bot failed, but the length does.
  const bytes = whole.subarray(0, sent.bytes);
  if (bytes.length === sent.bytes && crc32(bytes) === sent.crc32) return bytes;
  throw refusal(
    wanted.stored,
    `the process was sent ${count(sent.bytes)} bytes, and the replay does not hold enough to give exactly those (docs/guides/debugging.md)`,
  );
}

/** Builds the bot, since its command, and what some protocols call it, follow from that. */
export async function readProcessInput(
  ludus: Ludus,
  stored: PastMatch,
  name: string,
): Promise<ProcessInput> {
  const { match, conditions, spec } = stored;
  const seat = seatNamed(stored, name);
  const [entrant, grant = {}] = [entrantsBySeat(stored)[seat], botsBySeat(stored)[seat]];
  if (!entrant) throw new Error(`match ${match.id} has no entrant in seat ${seat}`);
  const bot = `"${entrant.name}"`;
  if (entrant.runner === 'url')
    throw refusal(stored, `${bot} answered at a URL, and has no standard input`);
  if (entrant.runner === 'isolate')
    throw refusal(
      stored,
      `${bot} ran in an isolate, which has no standard input. To debug it, use --with FILE --under 'node --inspect-brk'`,
    );
  const { seed } = match;
  if (seed === null)
    throw refusal(
      stored,
      `it would give away the seed, and ${whySeedIsWithheld(spec)}`,
      'forbidden',
    );
  const gone = whyUnrepeatable([entrant]);
  if (gone) throw refusal(stored, gone);
  const notYours = refusal(stored, `it is for the owner of ${bot} and admins`, 'forbidden');
  await ludus.server?.readPackage(entrant.hash, { start: 0, end: 1 }).catch((error: unknown) => {
    throw error instanceof InputError ? notYours : error;
  });

  const wanted = { stored, seat, seed, replay: await replayOf(ludus, stored, seat) };
  const arena = await arenaOf(ludus, spec.kind);
  return arena.withPlayer(conditions, entrant.hash, async (player, careful) => {
    if (!player.invocation)
      throw refusal(stored, `${bot} was sent HTTP requests, and nothing on its standard input`);
    // Another member has uploaded the same files.
    if (wanted.replay.inputs?.[seat] === null) throw notYours;
    const whole = conditions.referee
      ? fromTranscript(wanted)
      : await fromMoves(ludus, wanted, player, careful);
    return { ...player.invocation(seat, seed, grant), bytes: check(ludus, wanted, player, whole) };
  });
}
