// What the policy of sharing knows of the work that wants slots. No I/O.

import type { EvaluationSpec, Ticket } from '@ludus/contracts';
import { historyOf, isSuspect, type Attempted, type History } from '@ludus/scheduling';
import { matchMbOf } from '../../members/caps.ts';

/** The owner of all admins' work. No member's name is empty. */
export const ADMINS = '';

/** A job that has played for this long is a long one. A batch is meant to take a second. */
export const FIRST_TURN_MS = 4000;
/** A slow job is not cut short for work that is known to be slow too, unless that is this many times as quick. */
export const QUICKER = 4;
/** Two bots, each with the most memory and scratch space that a bundled game gives by default. */
const MB_PER_SLOT = 2 * (512 + 64);

/** A job that is in a lane's queue or with a worker. */
export interface OutJob extends Pick<
  History,
  'place' | 'worker' | 'gaveWayTo' | 'urgent' | 'sampleMs'
> {
  readonly ticket: Ticket;
  readonly lane: string;
  readonly issuedAt: number;
  /** It began no sooner than this. */
  readonly since: number;
  /** The slots that it takes on its worker; Infinity if it is played alone. */
  readonly width: number;
}

/** An evaluation, a member's builds for a ladder, or a caller's repeats. */
export interface Bid {
  readonly key: string;
  readonly owner: string;
  /** By lane, the slots that it could fill, with those that it holds. */
  readonly wants: ReadonlyMap<string, number>;
  readonly jobs: readonly OutJob[];
  /** An admin's evaluation of members' bots, whose pace is not the admin's doing. */
  readonly hostsMembers: boolean;
}

/** A member's match that may use a multiple of the usual memory takes as many slots, so that a worker's suffices. */
export const widthOf = (owner: string, spec: EvaluationSpec) =>
  owner === ADMINS ? 1 : Math.max(1, Math.round(matchMbOf(spec) / MB_PER_SLOT));

export const widthOfAll = (jobs: readonly Pick<OutJob, 'width'>[]) =>
  jobs.reduce((sum, { width }) => sum + width, 0);

export function outJobOf(ticket: Ticket, row: Attempted, width: number): OutJob {
  const { lane, issuedAt } = row;
  const { place, worker, gaveWayTo, urgent, sampleMs, waitedAt } = historyOf(row);
  return {
    ...{ ticket, lane, issuedAt, place, worker, gaveWayTo, urgent, sampleMs },
    since: Math.max(issuedAt, waitedAt),
    width: isSuspect(row) ? Infinity : width,
  };
}

/** The slots of these jobs, and `more` in each of the lanes that can run the next. */
export function wantsOf(
  jobs: readonly Pick<OutJob, 'lane' | 'width'>[],
  lanes: readonly { name: string }[] = [],
  more = 0,
): Bid['wants'] {
  const wants = new Map(lanes.map(({ name }) => [name, more]));
  for (const { lane, width } of jobs) wants.set(lane, (wants.get(lane) ?? 0) + width);
  return wants;
}

export const isLong = ({ place, since }: Pick<OutJob, 'place' | 'since'>, now: number) =>
  place === 'playing' && now - since >= FIRST_TURN_MS;

/** Its job is a long one, or has been. */
export function isSlow(row: Attempted, now: number): boolean {
  const { place, gaveWayTo, waitedAt } = historyOf(row);
  return gaveWayTo.length > 0 || isLong({ place, since: Math.max(row.issuedAt, waitedAt) }, now);
}
