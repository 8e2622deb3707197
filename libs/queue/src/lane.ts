import type { Abilities } from '@ludus/contracts';
import { hash } from 'node:crypto';

/** Workers from before there were other sandboxes know only this one. */
export const ISOLATE_LANE = 'isolate';

/**
 * The one queue that all workers with exactly these capabilities share. A digest, since the list
 * would be long, and BullMQ refuses a name with a colon.
 */
export function laneOf(capabilities: readonly string[]): string {
  const set = [...new Set(capabilities)].sort().join();
  return set === ISOLATE_LANE ? set : hash('sha256', set).slice(0, 12);
}

/** Workers with other rules take from another queue, so none is handed a match that it must refuse. */
export const laneOfWorker = ({ runners, games = [] }: Abilities) => laneOf([...runners, ...games]);
