import * as z from 'zod';

export const Seed = z.int().min(0);
export const STANDARD_SEED = 1;

export const WantedSeed = Seed.optional().describe(
  'Without one, the seeds follow from the kind of evaluation, the game and the bots',
);

/** A keyed pairing's secret, from which its matches' seeds are hashed. */
export const SeedSecret = z.hex().length(32);

export const SeedRule = z
  .enum(['given', 'standard', 'candidate', 'keyed'])
  .describe(
    "`given`: the request had a seed. `standard`: seed 1. `candidate`: one that follows from the candidate's content. `keyed`: none, as each table's seeds follow from its bots and the store's key",
  );
export type SeedRule = z.infer<typeof SeedRule>;

/** Where an evaluation's matches get their seeds. */
export const Seeds = z.object({
  seed: Seed.nullable().describe('Null if they are keyed, and for all but its owner and admins'),
  seedRule: SeedRule,
});
export type Seeds = z.infer<typeof Seeds>;
