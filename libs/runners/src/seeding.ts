import { sampleSeed } from '@ludus/match';

/**
 * An evaluation's seed, under which matches are numbered `sample * seats + rotation`. Or a seed for
 * each match, and then the members always sit in their own order.
 */
export type Seeding = number | readonly number[];

export function seedAndRotation(seeding: Seeding, match: number, seats: number) {
  if (typeof seeding === 'number')
    return { seed: sampleSeed(seeding, Math.floor(match / seats)), rotation: match % seats };
  const seed = seeding[match];
  if (seed === undefined) throw new Error(`there is no seed for match ${match}`);
  return { seed, rotation: 0 };
}
