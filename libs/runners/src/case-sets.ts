// Plays matches on cases. A game and a referee get a case's text as an option, so nothing else knows of cases.

import type { Cases } from '@ludus/contracts';
import { CASE_OPTION } from '@ludus/match';
import { entryOfSeed, seedAndRotation } from '@ludus/match/node';
import { CASE_LIMITS, GameError, unpackCases, type Case } from '@ludus/programs';
import { LRUCache } from 'lru-cache';
import { Batch, type MatchRange } from './batch.ts';
import type { Played } from './match-record.ts';
import { readIntact } from './read-package.ts';

export class CaseSets {
  private readonly kept = new LRUCache<string, Case[]>({
    maxSize: 2 * CASE_LIMITS.allMb * 2 ** 20,
    sizeCalculation: (cases) => cases.reduce((sum, { text }) => sum + text.length, 1),
    ignoreFetchAbort: true,
    fetchMethod: async (hash) => unpackCases(await readIntact(this.readPackage, 'cases', hash)),
  });

  constructor(private readonly readPackage: (hash: string) => Promise<Uint8Array>) {}

  /** `play` is given one match at a time. The case's name becomes an attribute of the match. */
  async play(
    { hash }: Cases,
    range: MatchRange,
    play: (range: MatchRange) => Promise<Played[]>,
  ): Promise<Played[]> {
    // A stored match brings its own case, since whoever plays it again may not be allowed the set.
    if (CASE_OPTION in range.conditions.options) return play(range);
    const cases = await this.kept.forceFetch(hash);
    const batch = new Batch(range, 1);
    return batch.play(async () => {
      const { seed } = seedAndRotation(range, batch.next, 1);
      const chosen = cases[entryOfSeed(seed, cases.length)];
      if (!chosen) throw new Error(`there is no case for seed ${seed}`);
      const options = { ...range.conditions.options, [CASE_OPTION]: chosen.text };
      const conditions = { ...range.conditions, options };
      const played = await play({ ...range, conditions, seed: [seed], first: 0, end: 1 }).catch(
        (error: unknown) => {
          if (!(error instanceof GameError) || error.seed === null) throw error;
          throw new GameError(
            conditions.game,
            `on the case "${chosen.name}", ${error.problem}`,
            seed,
          );
        },
      );
      for (const { result, ...rest } of played) {
        const attributes = { ...result.attributes, [CASE_OPTION]: chosen.name };
        batch.add({ ...rest, result: { ...result, attributes } });
      }
    });
  }
}
