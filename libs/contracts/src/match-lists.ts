import * as z from 'zod';
import { ConditionsRequest, Limits, Openings, OptionValues } from './conditions.ts';
import { Fresh } from './entrants.ts';
import { ResumeRequest } from './evaluations.ts';
import { Tag } from './matches.ts';
import { Text } from './paging.ts';
import { Seed } from './seeds.ts';
import { PaceRequest } from './time-controls.ts';

export const NDJSON_TYPE = 'application/x-ndjson';

/** One line of a list. */
export const ListedMatch = z.strictObject({
  bots: z
    .array(Text.min(1))
    .describe('By seat. Each is `builtin:NAME`, or a registered `NAME[@VERSION]`'),
  seed: Seed.optional().describe("By default, one that follows from the list's own seed"),
  options: OptionValues.optional(),
  tag: Tag.nullish(),
});
export type ListedMatch = z.infer<typeof ListedMatch>;

const NUMBERS = {
  ...Limits.partial().shape,
  ...PaceRequest.omit({ tc: true }).shape,
  openings: Openings.optional(),
  ...ResumeRequest.shape,
  seed: Seed.optional().describe(
    'For the lines that have none. By default 1, or keyed in a game with secrets',
  ),
};

const fromQuery = (value: unknown) => (typeof value === 'string' && value ? Number(value) : value);

/** What all of a list's matches have in common. It travels as a query, where numbers are text. */
export const ListRequest = ConditionsRequest.omit({ options: true, book: true })
  .extend(
    Object.fromEntries(
      Object.entries(NUMBERS).map(([name, number]) => [
        name,
        z.preprocess(fromQuery, number).optional(),
      ]),
    ) as unknown as typeof NUMBERS,
  )
  .extend({ fresh: z.union([Fresh, z.stringbool()]).optional() });
export type ListRequest = z.infer<typeof ListRequest>;
