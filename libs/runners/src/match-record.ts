// What the isolate host and the table, which each drive the match loop, have in common.

import type { Conditions, MatchResult } from '@ludus/contracts';
import type { GameCatalog, GameFacts } from '@ludus/games';
import {
  memberInSeat,
  type Answer,
  type Fault,
  type MatchSetup,
  type PlayedMatch,
  type Protocol,
} from '@ludus/match';
import { hash } from 'node:crypto';

/** A batch is cut short here, whatever its size: a wrong estimate must not hold up other work. */
export const SLICE_MS = 2000;
export const SLICE_BYTES = 4 * 2 ** 20;

export interface Played {
  readonly result: MatchResult;
  readonly replay: string;
  /** A process played in no sandbox, or in one that cannot hold every limit. */
  readonly unconfined?: true;
}

/** The cause may be an earlier match or a busy machine, so only a careful repeat can count. */
export class Doubt extends Error {}

/** A doubt that a bot could bring about itself, to be given a second match. It comes with the fault as it stands. */
export class Suspicion extends Doubt {
  constructor(readonly answer: Answer) {
    super(`a process ${answer.fault?.message ?? 'failed'}`);
  }
}

export const timeoutFault = (cpuMs: number): Fault => ({
  kind: 'timeout',
  message: `used more than its ${cpuMs} ms of CPU time`,
});

export const memoryFault = ({ limits }: Conditions): Fault => ({
  kind: 'memory',
  message: `used more than its ${limits.memoryMb} MB of memory`,
});

export const longReplyFault = ({ limits }: Conditions): Fault => ({
  kind: 'illegal',
  message: `its reply is longer than ${limits.replyKb} KB`,
});

const shortHash = (text: string) => hash('sha256', text).slice(0, 32);

export function protocolOf({ protocols }: Pick<GameFacts, 'protocols'>, name: string): Protocol {
  const protocol = protocols.find((known) => known.name === name);
  if (!protocol) throw new Error(`the game has no protocol ${name}`);
  return protocol;
}

export function bySeat<Member>(members: readonly Member[], rotation: number): Member[] {
  return members.flatMap((_, seat) => members[memberInSeat(seat, rotation, members.length)] ?? []);
}

export function setupOf(
  games: GameCatalog,
  conditions: Conditions,
  seed: number,
  protocols: readonly Protocol[],
): MatchSetup {
  const { options, onIllegal, limits } = conditions;
  return {
    game: games.requireCode(conditions).rules,
    options,
    seed,
    protocols,
    onIllegal,
    maxLogLength: limits.logKb * 1024,
    logsFromTurn: conditions.logsFromTurn,
  };
}

export function resultOf(
  { outcome, replay, chance, strayTurns }: PlayedMatch,
  seed: number,
  turnsText = JSON.stringify(replay.turns),
): MatchResult {
  return {
    seed,
    turns: replay.turns.length,
    actionHash: shortHash(turnsText),
    chanceHash: shortHash(chance),
    seats: outcome.map(({ rank, score, rounds }, seat) => {
      const first = replay.faults.find((fault) => fault.seat === seat && !fault.excused);
      const gaveUp = replay.faults.some((fault) => fault.seat === seat && fault.gaveUp);
      return {
        rank,
        score,
        ...(rounds !== undefined && { rounds }),
        fault: first
          ? { kind: first.kind, message: first.message, turn: first.turn, source: first.source }
          : null,
        ...(gaveUp && { gaveUp }),
        ...(seat in strayTurns && { strayTurn: strayTurns[seat] }),
        substitutions: replay.substitutions.filter((entry) => entry.seat === seat).length,
      };
    }),
  };
}

/** The turns are most of a replay, so one text of them serves for it and for their hash. */
export function recordOf(match: PlayedMatch, seed: number): Played {
  const { format, turns, ...rest } = match.replay;
  const turnsText = JSON.stringify(turns);
  return {
    result: resultOf(match, seed, turnsText),
    replay: `{"format":${format},"turns":${turnsText},${JSON.stringify(rest).slice(1)}`,
  };
}
