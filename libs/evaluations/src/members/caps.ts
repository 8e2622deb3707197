// What a member may ask of one match, so that it holds neither a slot nor a worker's memory for long.

import {
  BUILTIN_PREFIX,
  enforceQuota,
  type Conditions,
  type EvaluationSpec,
  type Quota,
  type Quotas,
} from '@ludus/contracts';
import { findGame } from '@ludus/games';

/** The options that say how many moves or hands a match has. */
const LENGTHS = ['maxPlies', 'hands'];

/** What a game takes by default is always allowed: an admin has chosen it. */
function enforceCap(quotas: Quotas, quota: Quota, amount: number, standard = 0): void {
  if (amount > standard) enforceQuota(quotas, quota, amount);
}

export function enforceOptionCaps(quotas: Quotas, conditions: Conditions): void {
  const specs = findGame(conditions.game, conditions.gameHash)?.rules.options;
  for (const [name, value] of Object.entries(conditions.options)) {
    if (value === specs?.[name]?.default) continue;
    if (typeof value === 'string') enforceCap(quotas, 'memberOptionKb', value.length / 1024);
    if (typeof value === 'number' && LENGTHS.includes(name))
      enforceCap(quotas, 'memberMatchLength', value);
  }
}

/** The most seats at one table that uploaded bots can have. Built-in ones use next to no memory. */
function uploadedSeats({ kind, seats, entrants }: EvaluationSpec): number {
  const uploaded = entrants.filter(({ bot }) => !bot.startsWith(BUILTIN_PREFIX)).length;
  const spreadsEvenly = kind === 'tournament' || kind === 'judge';
  return Math.min(seats, uploaded * (spreadsEvenly ? Math.ceil(seats / entrants.length) : seats));
}

/** The memory and scratch space that the bots of one match may use together. */
export function matchMbOf(spec: EvaluationSpec): number {
  const { memoryMb, scratchMb = 0 } = spec.conditions.limits;
  return (memoryMb + scratchMb) * uploadedSeats(spec);
}

export function enforceCaps(quotas: Quotas, spec: EvaluationSpec): void {
  const { conditions } = spec;
  const { moveMs, firstMoveMs = 0, threads = 0, logKb, replyKb } = conditions.limits;
  const { memoryMb, scratchMb = 0 } = conditions.limits;
  const standardMs = findGame(conditions.game, conditions.gameHash)?.rules.defaults.moveMs;
  enforceQuota(quotas, 'memberMemoryMb', memoryMb + scratchMb);
  enforceQuota(quotas, 'memberMatchMb', matchMbOf(spec));
  enforceCap(quotas, 'memberMoveMs', moveMs, standardMs);
  enforceCap(quotas, 'memberFirstMoveMs', firstMoveMs, moveMs);
  enforceCap(quotas, 'memberThreads', threads);
  enforceCap(quotas, 'memberLogKb', logKb);
  enforceCap(quotas, 'memberReplyKb', replyKb);
  enforceOptionCaps(quotas, conditions);
}
