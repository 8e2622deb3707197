// What the policy of sharing knows of the work that wants slots. No I/O.

import type { Ticket } from '@ludus/contracts';
import type { Lease } from '@ludus/store';
import { historyOf, isSuspect, type Attempted, type History } from '../recovery/history.ts';

/** The owner of all admins' work. No member's name is empty. */
export const ADMINS = '';

/** A job that has played for this long is a long one. A batch is meant to take a second. */
export const FIRST_TURN_MS = 4000;
/** A slow job is not cut short for work that is known to be slow too, unless that is this many times as quick. */
export const QUICKER = 4;

/** A job that is in a lane's queue or with a worker. */
export interface OutJob extends Pick<
  History,
  'place' | 'worker' | 'gaveWayTo' | 'urgent' | 'sampleMs'
> {
  readonly ticket: Ticket;
  readonly lane: string;
  readonly issuedAt: number;
  /** Its turn began no sooner than this. */
  readonly since: number;
  /** The slots that it takes on its worker; Infinity if it is played alone. */
  readonly width: number;
}

/** An evaluation, a member's builds for an endless one, or a caller's repeats. */
export interface Bid {
  readonly key: string;
  readonly owner: string;
  /** By lane, the slots that it could fill, with those that it holds. */
  readonly wants: ReadonlyMap<string, number>;
  readonly jobs: readonly OutJob[];
  /** An admin's evaluation of members' bots, whose pace is not the admin's doing. */
  readonly hostsMembers: boolean;
}

export const widthOfAll = (jobs: readonly Pick<OutJob, 'width'>[]) =>
  jobs.reduce((sum, { width }) => sum + width, 0);

/** The time for which a batch was made longer is not held against it. */
function turnStartOf(row: Attempted): number {
  const { waitedAt, extraMs } = historyOf(row);
  return Math.max(row.issuedAt, waitedAt) + extraMs;
}

export function outJobOf(ticket: Ticket, row: Attempted, width: number): OutJob {
  const { lane, issuedAt } = row;
  const { place, worker, gaveWayTo, urgent, sampleMs } = historyOf(row);
  return {
    ticket,
    lane,
    issuedAt,
    place,
    worker,
    gaveWayTo,
    urgent,
    sampleMs,
    since: turnStartOf(row),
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

/** From when its job is a long one or has been, as far as is known. */
export function slowFrom(row: Attempted): number {
  const { place, gaveWayTo } = historyOf(row);
  if (gaveWayTo.length > 0) return 0;
  return place === 'playing' ? turnStartOf(row) + FIRST_TURN_MS : Infinity;
}

export const isSlow = (row: Attempted, now: number) => slowFrom(row) <= now;

/** The longest sample that counts as quick. It grows while the slow jobs play on, so a bot that never ends holds up none that does. */
export function quickMs(slow: readonly Lease[]): number {
  const starts = slow.filter((lease) => historyOf(lease).place === 'playing').map(turnStartOf);
  const playedMs = starts.length > 0 ? Date.now() - Math.max(...starts) : 0;
  return Math.max(FIRST_TURN_MS, Math.floor(playedMs / QUICKER));
}
