// What the isolate host and the table, which each play matches, have in common.

import {
  longestMoveMs,
  paceOf,
  processLimits,
  valuesOf,
  type Conditions,
  type MatchResult,
  type Pace,
  type Parameter,
  type ParameterValues,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import {
  entrantInSeat,
  type Answer,
  type EngineSetup,
  type Fault,
  type MatchStart,
  type PlayedMatch,
  type Protocol,
  type TimeControl,
} from '@ludus/match';
import { hash } from 'node:crypto';
import type { SeatWatch } from './seat-watch.ts';

/** Of a bot's start. Each has a seed of its own, so that a bot which only fails now and then gets its matches. */
export const START_ATTEMPTS = 3;
/** Longer than any bundled game's match. */
const MOST_MOVES = 1000;

export interface Played {
  readonly result: MatchResult;
  readonly replay: string;
  /** A process played in no sandbox, or in one that cannot hold every limit. */
  readonly unconfined?: true;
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

export function bySeat<Bot>(byEntrant: readonly Bot[], rotation: number): Bot[] {
  return byEntrant.flatMap(
    (_, seat) => byEntrant[entrantInSeat(seat, rotation, byEntrant.length)] ?? [],
  );
}

/** From a bot's settings. */
export interface Declared {
  readonly options?: Readonly<Record<string, string>> | undefined;
  readonly parameters?: readonly Parameter[] | undefined;
}

/** What an evaluation gives one entrant, in place of what that declares and of what the others have. */
export interface Grant {
  readonly parameters?: ParameterValues | undefined;
  readonly pace?: Pace | undefined;
}

/** The same by entrant. */
export interface Grants {
  readonly parameters?: readonly ParameterValues[] | undefined;
  readonly paces?: readonly Pace[] | undefined;
}

export const grantOf = ({ parameters, paces }: Grants, entrant: number): Grant => ({
  parameters: parameters?.[entrant],
  pace: paces?.[entrant],
});

/** What a referee must know of a bot. */
export interface Seated {
  readonly protocol: Protocol;
  readonly alias?: string | undefined;
  readonly declared?: Declared;
  /** Its start-up is timed as a part of its first move. */
  readonly startsOnTheClock?: true;
}

function timeControlOf(
  conditions: Conditions,
  bot: Seated,
  { pace: own }: Grant = {},
): TimeControl {
  const { limits } = conditions;
  const { startsOnTheClock, protocol } = bot;
  const pace = paceOf(conditions, own);
  // It is told its time, and starts before that runs.
  const isTold = (pace.tc ?? protocol.engine) !== undefined;
  return {
    ...pace,
    firstMoveMs: isTold || startsOnTheClock ? processLimits(limits).firstMoveMs : pace.moveMs,
    marginMs: isTold ? limits.marginMs : undefined,
    startsOnTheClock,
  };
}

export function engineSetupOf(
  conditions: Conditions,
  { options = {}, parameters = [] }: Declared = {},
  grant: Grant = {},
): EngineSetup {
  const { cores } = paceOf(conditions, grant.pace);
  return { options, parameters: valuesOf(parameters, grant.parameters), cores };
}

/** `seats` and `grants` are by seat. */
export function startOf(
  conditions: Conditions,
  seed: number,
  seats: readonly Seated[],
  grants: readonly Grant[] = [],
): MatchStart {
  const { options, onIllegal, limits, logsFromTurn, openings } = conditions;
  return {
    options,
    seed,
    protocols: seats.map(({ protocol }) => protocol),
    aliases: seats.map(({ alias }) => alias),
    timeControls: seats.map((bot, seat) => timeControlOf(conditions, bot, grants[seat])),
    engines: seats.map(
      ({ protocol, declared }, seat) =>
        protocol.engine && engineSetupOf(conditions, declared, grants[seat]),
    ),
    onIllegal,
    openings,
    maxLogLength: limits.logKb * 1024,
    logsFromTurn,
  };
}

/** The most CPU time that a process is likely to need for one match. */
export const matchSecondsOf = (conditions: Conditions) =>
  (processLimits(conditions.limits).firstMoveMs + MOST_MOVES * longestMoveMs(conditions, [])) /
  1000;

/** The answer to several messages is the last one's, with the CPU time and log of all. */
export const joinAnswers = (earlier: Answer, last: Answer): Answer => ({
  ...last,
  cpuMs: earlier.cpuMs + last.cpuMs,
  log: earlier.log + last.log,
});

function resultOf(
  { outcome, replay, chance, strayTurns, attributes }: PlayedMatch,
  seed: number,
  watches: readonly SeatWatch[],
  turnsText: string,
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
        ...(attributes?.seats?.[seat] && { attributes: attributes.seats[seat] }),
        ...watches[seat]?.notes,
      };
    }),
    ...(attributes?.match && { attributes: attributes.match }),
  };
}

/** The turns are most of a replay, so one text of them serves for it and for their hash. */
export function recordOf(match: PlayedMatch, seed: number, watches: readonly SeatWatch[]): Played {
  const { format, turns, ...rest } = match.replay;
  const turnsText = JSON.stringify(turns);
  return {
    result: resultOf(match, seed, watches, turnsText),
    replay: `{"format":${format},"turns":${turnsText},${JSON.stringify(rest).slice(1)}`,
  };
}
