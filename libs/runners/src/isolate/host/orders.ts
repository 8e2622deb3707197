import type { Conditions } from '@ludus/contracts';
import { OWN_PROTOCOLS, type GameCatalog } from '@ludus/games';
import {
  forIsolate,
  playSync,
  type Answer,
  type Exchange,
  type PlayedMatch,
  type Protocol,
} from '@ludus/match';
import { seedAndRotation } from '@ludus/match/node';
import type { Program } from '@ludus/programs';
import ivm from 'isolated-vm';
import { bySeat, protocolOf, recordOf, setupOf, type Played } from '../../match-record.ts';
import { allowanceMbOf, type ControlOrder, type PlayOrder } from '../wire.ts';
import { BotIsolate, UsedIsolateTimeout } from './bot-isolate.ts';
import { sendFrame } from './frames.ts';
import type { Guard } from './guard.ts';
import { Recording } from './recording.ts';

/**
 * A bot can find a little randomness besides its clock, such as the depth of its stack. So a pairing's
 * first matches are always announced, which covers a judging's, and a slot watches bots that have cost it a host.
 * Announcing the start of every later order too would slow quick bots.
 */
const ANNOUNCED_WHEN_FAST = { matches: 100, callsInOrder: 1000 };

interface Member {
  readonly protocol: Protocol;
  readonly isolate: BotIsolate;
}

export function createMember(
  games: GameCatalog,
  program: Program,
  conditions: Conditions,
  guard: Guard,
): Member {
  // A host that only holds a bot is not sent a user's game.
  const game = conditions.gameHash ? { protocols: OWN_PROTOCOLS } : games.requireFacts(conditions);
  const protocol = forIsolate(protocolOf(game, program.protocol), program.dialect);
  if (!protocol) throw new Error(`no isolate speaks ${program.protocol}`);
  return {
    protocol,
    isolate: new BotIsolate(program, protocol.transport.adapter, conditions, guard),
  };
}

function playOne(
  games: GameCatalog,
  order: PlayOrder,
  members: readonly Member[],
  seed: number,
  rotation: number,
  recording: Recording,
): PlayedMatch {
  const seated = bySeat(members, rotation);
  const calls = seated.map(() => 0);
  const carry = ({ seat, message }: Exchange): Answer => {
    const number = (calls[seat] = (calls[seat] ?? 0) + 1);
    const member = seated[seat];
    if (!member) throw new Error(`there is no seat ${seat}`);
    return recording.answer({ seat, number }, (again) => {
      for (const verdict of order.verdicts) {
        if (verdict.seat === seat && verdict.number === number) {
          const cpuMs = verdict.fault.kind === 'timeout' ? order.conditions.limits.moveMs : 0;
          return { reply: '', cpuMs, log: verdict.log, fault: verdict.fault };
        }
      }
      return member.isolate.ask(message.text, number, again);
    });
  };
  seated.forEach((member, seat) => {
    member.isolate.sit(seat, seed, order.parameters?.[members.indexOf(member)]);
  });
  const protocols = seated.map((member) => member.protocol);
  try {
    const played = playSync(setupOf(games, order.conditions, seed, protocols), carry);
    for (const member of seated) member.isolate.stand();
    return played;
  } catch (error) {
    if (!(error instanceof UsedIsolateTimeout)) throw error;
    for (const member of seated) member.isolate.dispose();
    recording.rewind(error.seat, error.fault);
    return playOne(games, order, members, seed, rotation, recording);
  }
}

export function* playMatches(
  games: GameCatalog,
  order: PlayOrder,
  guard: Guard,
  onMatch: (seed: number) => void,
): Generator<Played> {
  const members = order.programs.map((program) =>
    createMember(games, program, order.conditions, guard),
  );
  const stopAt = performance.now() + order.sliceMs;
  let bytes = 0;
  let calls = 0;
  try {
    for (let index = order.first; index < order.end; index++) {
      const { seed, rotation } = seedAndRotation(order.seed, index, members.length);
      if (
        rotation === 0 &&
        index > order.first &&
        (performance.now() > stopAt || bytes > order.sliceBytes)
      )
        return;
      onMatch(seed);
      const early = index < ANNOUNCED_WHEN_FAST.matches && calls < ANNOUNCED_WHEN_FAST.callsInOrder;
      const recording = new Recording(
        sendFrame,
        order.mode !== 'fast' || order.watched || early,
        index === order.first ? order.firstPlay : undefined,
      );
      const played = recordOf(playOne(games, order, members, seed, rotation, recording), seed);
      calls += recording.length;
      bytes += played.replay.length;
      yield played;
    }
  } finally {
    for (const member of members) member.isolate.dispose();
  }
}

/** The memory is allocated and never touched, which would only provoke the OOM killer. */
export function takeAllowances({ memoryMb, seats }: ControlOrder): void {
  const pieceMb = 64;
  const pieces = Math.ceil((seats * allowanceMbOf(memoryMb)) / pieceMb);
  const held = Array.from({ length: pieces }, () => new ArrayBuffer(pieceMb * 2 ** 20));
  const isolates = Array.from({ length: seats }, () => new ivm.Isolate({ memoryLimit: memoryMb }));
  // A timeout needs a thread, as a bot's call does.
  for (const isolate of isolates) isolate.createContextSync().evalSync('0', { timeout: 600_000 });
  for (const isolate of isolates) isolate.dispose();
  held.length = 0;
}
