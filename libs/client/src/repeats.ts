import { ServiceError, type PlayedRepeat, type Repeat } from '@ludus/contracts';
import type { Connection } from './connection.ts';

const FIRST_PAUSE_MS = 100;
const LONGEST_PAUSE_MS = 2000;

/** Has a worker play the match again, and waits for it. */
export async function playAgainOver(
  connection: Connection,
  id: string,
  fromTurn: number,
  signal?: AbortSignal,
): Promise<PlayedRepeat> {
  const path = ['matches', id, 'repeat'];
  const request = { query: { fromTurn }, patient: true };
  let repeat = await connection.json<Repeat>(path, { ...request, method: 'POST' });
  for (let ms = FIRST_PAUSE_MS; repeat.status === 'waiting'; ms *= 1.3) {
    await new Promise((resolve) => setTimeout(resolve, Math.min(ms, LONGEST_PAUSE_MS)));
    signal?.throwIfAborted();
    repeat = await connection.json<Repeat>(path, request);
  }
  if (repeat.status === 'played') return repeat;
  throw new ServiceError(`the match could not be played again: ${repeat.error}`);
}
