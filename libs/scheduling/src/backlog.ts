import type { Store } from '@ludus/store';
import type { KindRegistry } from './kind.ts';

export interface Backlog {
  readonly evaluations: number;
  readonly matches: number;
  /** On one slot. An evaluation counts from its first timed batch on. */
  readonly seconds: number;
  /** Of the oldest running evaluation. Endless ones are left out. */
  readonly ageSeconds: number;
}

/** All that running evaluations have yet to play, queued or not. */
export async function measureBacklog(store: Store, kinds: KindRegistry): Promise<Backlog> {
  const running = await store.evaluations.running();
  let [matches, seconds, oldest] = [0, 0, Infinity];
  for (const row of running) {
    const { number, kind, planned, played, createdAt } = await kinds.open(store, row);
    const { sampleMs, samplesPlayed } = await store.pairings.pace(number);
    matches += planned - played;
    if (sampleMs !== null && played > 0)
      seconds += ((planned - played) * (samplesPlayed / played) * sampleMs) / 1000;
    if (kind.schedule !== 'endless') oldest = Math.min(oldest, createdAt);
  }
  const ageSeconds = Math.max(0, Date.now() - oldest) / 1000;
  return { evaluations: running.length, matches, seconds, ageSeconds };
}
