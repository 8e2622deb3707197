// Plays matches in which some bot is no isolate. A referee runs each match, and this carries its
// exchanges to the players.

import {
  firstDifference,
  keepLog,
  type Exchange,
  type LogLimits,
  type MatchStart,
  type PlayedMatch,
  type Referee,
  type Replay,
  type Seat,
} from '@ludus/match';
import { seedAndRotation } from '@ludus/match/node';
import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { Batch, type MatchRange } from '../batch.ts';
import { SuspectPlay, Suspicion, settle, type OnDoubt } from '../doubt.ts';
import { bySeat, grantOf, recordOf, startOf, type Played } from '../match-record.ts';
import { withInputs } from './input-meter.ts';
import { Sitting, type Connection, type Listener, type Player } from './player.ts';
import type { Gather } from './pool.ts';
import type { Owing } from '../sandbox/pipe.ts';
import { CoreWatch, Starved } from './starvation.ts';

/** Of a starved sample, before its job fails and the scheduler decides where and when to try again. */
const PLAYS_IF_STARVED = 2;

/** What a referee that is a program may need beside `ask`. */
export interface Seating {
  /** In such a match nothing is in doubt: every failure counts. */
  readonly careful: boolean;
  readonly connect: (seat: Seat, budgetMs: number, listener: Listener) => Connection;
  readonly onMove: (() => void) | undefined;
}

export interface TableReferee {
  play(
    start: MatchStart,
    ask: Parameters<Referee['play']>[1],
    signal: AbortSignal,
    seating: Seating,
  ): Promise<PlayedMatch>;
}

export interface Table extends MatchRange {
  readonly referee: TableReferee;
  readonly seats: number;
  readonly gather: Gather<Player>;
  /** By entrant, whether a wait for a core costs it thought. */
  readonly watchers: readonly boolean[];
  readonly onDoubt: OnDoubt;
  readonly onMove: (() => void) | undefined;
  readonly signal: AbortSignal;
}

interface Attempt {
  readonly played: Played;
  readonly replay: Replay;
  /** About its first fault that a repeat may clear. */
  readonly suspicion:
    { readonly reason: string; readonly seat: Seat; readonly turn: number } | undefined;
}

function withLastWords(replay: Replay, lastWords: readonly string[], limits: LogLimits): Replay {
  if (!lastWords.some(Boolean)) return replay;
  const logs = lastWords.flatMap((words, seat) => {
    const log = keepLog(seat, limits);
    for (const entry of replay.logs) if (entry.seat === seat) log.add(entry.turn, entry.text);
    if (words) log.add(replay.turns.length, words);
    return log.entries;
  });
  return { ...replay, logs };
}

async function attempt(table: Table, match: number, careful: boolean): Promise<Attempt> {
  const { conditions, referee, onMove, signal } = table;
  const { seed, rotation } = seedAndRotation(table, match, table.seats);
  const byEntrant = await table.gather(careful, seed);
  const players = bySeat(byEntrant, rotation);
  const grants = players.map((player) => grantOf(table, byEntrant.indexOf(player)));
  const cores = new CoreWatch(bySeat(table.watchers, rotation));
  const sittings = players.map((player, seat) => {
    player.sit(seat, seed, careful, grants[seat], table.watchers.includes(true));
    return new Sitting(player, onMove);
  });
  let suspect: { seat: Seat; reason: string } | undefined;
  const sittingIn = (seat: Seat) => {
    const sitting = sittings[seat];
    if (!sitting) throw new Error(`there is no seat ${seat}`);
    return sitting;
  };
  const owing: Owing = new Map();
  const connect: Seating['connect'] = (seat, budgetMs, listener) => {
    const connection = sittingIn(seat).connect(seat, budgetMs, listener, owing);
    const ended = connection.ended.then((answer) => {
      cores.note({ seat, budgetMs }, answer);
      return answer;
    });
    return { ...connection, ended };
  };
  const ask = async (exchange: Exchange) => {
    const { seat } = exchange;
    const answer = await sittingIn(seat)
      .ask(exchange)
      .catch((error: unknown) => {
        if (!(error instanceof Suspicion)) throw error;
        suspect ??= { seat, reason: error.message };
        onMove?.();
        return error.answer;
      });
    cores.note(exchange, answer);
    return answer;
  };
  const start = { ...startOf(conditions, seed, players, grants), matchId: randomUUID() };
  const leaveAll = () => Promise.all(sittings.map((sitting) => sitting.leave()));
  // Ending the sandboxes looks like the bots' fault.
  const played = await referee
    .play(start, ask, signal, { careful, connect, onMove })
    .catch(async (error: unknown) => {
      if (error instanceof Starved) await leaveAll();
      throw error;
    })
    .finally(() => signal.throwIfAborted());
  const lastWords = await leaveAll();
  cores.conclude();
  const { faults } = played.replay;
  const suspected = faults.findLast(({ seat }) => seat === suspect?.seat);
  const replay = withInputs(
    played.replay,
    sittings.map(({ input }) => input),
  );
  return {
    played: recordOf(
      { ...played, replay: withLastWords(replay, lastWords, start) },
      seed,
      sittings.map(({ watch }) => watch),
    ),
    replay: played.replay,
    suspicion: suspect && suspected && { ...suspect, turn: suspected.turn },
  };
}

/** What a referee that is a program sent to one seat, up to and including a turn. */
const inputsTo = ({ transcript }: Replay, { seat, turn }: { seat: Seat; turn: number }) =>
  transcript?.turns.slice(0, turn).map(({ asked }) => asked[seat]?.input);

async function playFirst(table: Table, match: number): Promise<Played | SuspectPlay<Played>> {
  const { played, replay, suspicion } = await attempt(table, match, false);
  // A referee that takes no seed would deal anew.
  if (!suspicion || table.conditions.referee?.seeded === false) return played;
  const retrace = async () => {
    const repeat = await attempt(table, match, true);
    const partedAt = firstDifference(replay.turns, repeat.replay.turns) ?? Infinity;
    const isSameDeal = isDeepStrictEqual(
      inputsTo(replay, suspicion),
      inputsTo(repeat.replay, suspicion),
    );
    return partedAt >= suspicion.turn && isSameDeal ? repeat.played : undefined;
  };
  return new SuspectPlay(suspicion.reason, retrace, () => played);
}

/** A starved one is played again as a whole, so that its seatings meet like conditions. */
async function playSample(table: Table, first: number, end: number, plays = 1): Promise<Played[]> {
  const sample = [];
  try {
    for (let match = first; match < end; match++) {
      const repeat = async () => (await attempt(table, match, true)).played;
      sample.push(await settle({ first: () => playFirst(table, match), repeat }, table.onDoubt));
    }
    return sample;
  } catch (error) {
    if (!(error instanceof Starved) || plays === PLAYS_IF_STARVED) throw error;
    table.onDoubt(error.message);
    return playSample(table, first, end, plays + 1);
  }
}

export function playAtTable(table: Table): Promise<Played[]> {
  const batch = new Batch(table, table.seats);
  return batch.play(async () => {
    for (const match of await playSample(table, batch.next, batch.sampleEnd)) batch.add(match);
  });
}
