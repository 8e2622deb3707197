import * as z from 'zod';
import { CompareRequest, CompareSpec, MAX_OPPONENTS } from './comparisons.ts';
import { SpecBase, WantedBot } from './entrants.ts';
import { InputError } from './errors.ts';
import { Fault } from './matches.ts';
import { Parameter, ParameterValues } from './parameters.ts';
import type { Sided } from './sides.ts';

export const DEFAULT_TUNING_MATCHES = 4000;

export const TuneRequest = CompareRequest.omit({ candidate: true, baseline: true })
  .extend({
    bot: WantedBot,
    against: z
      .array(WantedBot)
      .max(MAX_OPPONENTS)
      .optional()
      .describe('It is tuned to beat these, and not itself'),
    matches: z
      .int()
      .min(1)
      .optional()
      .describe(`Rounded up to whole generations; by default ${DEFAULT_TUNING_MATCHES}`),
  })
  .describe('`test` and `maxMatches` are those of the closing comparison');
export type TuneRequest = z.infer<typeof TuneRequest>;

/**
 * The entrants are the bot with a probe's values, the bot with their mirror image, and any opponents.
 * A probe is one pairing of the first two, or a pairing of each with the opponent whose turn it is.
 * In a game for one it is a pairing of each alone, on the same seeds.
 */
export const TuneSpec = SpecBase.extend({
  kind: z.literal('tune'),
  parameters: z
    .array(Parameter)
    .describe("With their starting values. Empty for all but the bot's owner and admins"),
  generations: z.int(),
  probes: z.int().describe('In each generation'),
  samples: z.int().describe('In each pairing'),
  closing: CompareSpec.describe('The comparison that it ends with, but for the tuned values'),
});
export type TuneSpec = z.infer<typeof TuneSpec>;

/** A history has at most so many, evenly spaced, so its size does not grow with the search. */
export const HISTORY_POINTS = 60;

export const TuningHistory = z.object({
  generations: z.array(z.int()).describe('After which the values were noted'),
  values: z.record(z.string(), z.array(z.number())).describe('By the name of a tuned parameter'),
});
export type TuningHistory = z.infer<typeof TuningHistory>;

/** Of the generations that are complete. */
export const Tuning = z.object({
  generations: z.int(),
  values: ParameterValues.describe("Empty for all but the bot's owner and admins"),
  history: TuningHistory.optional().describe("Only for the bot's owner and admins"),
  decisive: z.int().describe('Probes in which one set of values did better than the other'),
  faults: z.int().describe('Of the tuned bot'),
  firstFault: Fault.extend({ match: z.string() }).nullable(),
  comparison: z.string().nullable().describe("The closing comparison's id, once it has begun"),
});
export type Tuning = z.infer<typeof Tuning>;

export const isTunable = (
  parameter: Parameter,
): parameter is Parameter & { min: number; max: number } =>
  (parameter.min ?? 0) < (parameter.max ?? 0);

/** As its owner knows it. The tuning's own entrants are NAME+ and NAME-. */
export const tunedName = ({ closing }: TuneSpec) => closing.entrants[1]?.name ?? '';

export function checkTunable(
  name: string,
  { parameters = [], seats }: Sided & { readonly parameters?: readonly Parameter[] | undefined },
  opponents: number,
): void {
  if (!parameters.some(isTunable)) {
    throw new InputError(
      `"${name}" has no parameter with a range to tune. Declare one in its bot.yaml, as in "parameters: { greed: { value: 1, min: 0, max: 2 } }"`,
    );
  }
  if (seats && opponents === 0)
    throw new InputError(`"${name}" plays one side only, so it must be tuned against opponents`);
}
