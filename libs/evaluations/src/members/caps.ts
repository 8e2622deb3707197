// What a member may ask of one match, so that it holds neither a slot nor a worker's memory for long.

import type { OptionValues } from '@ludus/match';
import {
  BUILTIN_PREFIX,
  enforceQuota,
  paceOf,
  type EvaluationSpec,
  type Quota,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';

/** What an evaluation asks of a member's quotas that its conditions and planned matches do not show. */
export interface Footprint {
  /** No bot has more than its share of a table's seats. */
  readonly spreadsSeats: boolean;
  /** Those that only some of its matches have. */
  readonly optionSets?: readonly OptionValues[];
  /** Those of its successor. */
  readonly laterMatches?: number;
}

/** Two bots, each with the most memory and scratch space that a bundled game gives by default. */
const MB_PER_SLOT = 2 * (512 + 64);
/** The options that say how many moves or hands a match has. */
const LENGTHS = ['maxPlies', 'hands'];

/** What a game takes by default is always allowed: an admin has chosen it. */
function enforceCap(quotas: Quotas, quota: Quota, amount: number, standard = 0): void {
  if (amount > standard) enforceQuota(quotas, quota, amount);
}

export function enforceOptionCaps(
  quotas: Quotas,
  { rules }: GameFacts,
  options: OptionValues,
): void {
  for (const [name, value] of Object.entries(options)) {
    if (value === rules.options[name]?.default) continue;
    if (typeof value === 'string') enforceCap(quotas, 'memberOptionKb', value.length / 1024);
    if (typeof value === 'number' && LENGTHS.includes(name))
      enforceCap(quotas, 'memberMatchLength', value);
  }
}

/** The most seats at one table that uploaded bots can have. Built-in ones use next to no memory. */
function uploadedSeats({ seats, entrants }: EvaluationSpec, { spreadsSeats }: Footprint): number {
  const uploaded = entrants.filter(({ bot }) => !bot.startsWith(BUILTIN_PREFIX)).length;
  return Math.min(seats, uploaded * (spreadsSeats ? Math.ceil(seats / entrants.length) : seats));
}

/** The memory and scratch space that the bots of one match may use together. */
function matchMbOf(spec: EvaluationSpec, footprint: Footprint): number {
  const { memoryMb, scratchMb = 0 } = spec.conditions.limits;
  return (memoryMb + scratchMb) * uploadedSeats(spec, footprint);
}

/** A member's match that may use a multiple of the usual memory takes as many slots, so that a worker's suffices. */
export const widthOf = (spec: EvaluationSpec, footprint: Footprint) =>
  Math.max(1, Math.round(matchMbOf(spec, footprint) / MB_PER_SLOT));

export function enforceCaps(
  quotas: Quotas,
  game: GameFacts,
  spec: EvaluationSpec,
  footprint: Footprint,
): void {
  const { conditions } = spec;
  const { moveMs, firstMoveMs = 0, threads = 0, logKb, replyKb } = conditions.limits;
  const { memoryMb, scratchMb = 0 } = conditions.limits;
  enforceQuota(quotas, 'memberMemoryMb', memoryMb + scratchMb);
  enforceQuota(quotas, 'memberMatchMb', matchMbOf(spec, footprint));
  enforceCap(quotas, 'memberMoveMs', moveMs, game.rules.defaults.moveMs);
  enforceCap(quotas, 'memberFirstMoveMs', firstMoveMs, moveMs);
  for (const { pace } of [{ pace: undefined }, ...spec.entrants]) {
    const { tc, cores, moveMs: ownMs } = paceOf(conditions, pace);
    enforceCap(quotas, 'memberMoveMs', ownMs, moveMs);
    enforceCap(quotas, 'memberMoveMs', Math.max(tc?.baseMs ?? 0, tc?.incrementMs ?? 0));
    enforceCap(quotas, 'memberCores', cores);
  }
  enforceCap(quotas, 'memberThreads', threads);
  enforceCap(quotas, 'memberLogKb', logKb);
  enforceCap(quotas, 'memberReplyKb', replyKb);
  for (const options of [conditions.options, ...(footprint.optionSets ?? [])])
    enforceOptionCaps(quotas, game, options);
}
