import type { Abilities } from '@ludus/contracts';
import { hash } from 'node:crypto';

/**
 * The one queue that all workers with exactly these abilities share, so that none is handed a job that it must
 * refuse. A digest, since the list would be long, and BullMQ refuses a name with a colon.
 */
export function laneOf({ runners, games, jobFormat }: Abilities): string {
  const abilities = [...new Set([...runners, ...games])].sort();
  return hash('sha256', [jobFormat, ...abilities].join()).slice(0, 12);
}
