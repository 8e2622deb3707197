import * as z from 'zod';
import { InputError } from './errors.ts';
import { Text } from './paging.ts';

export const MAX_PARAMETERS = 200;

/** As `bot.yaml` has it under the key, or `NAME=VALUE` with commas between. */
export const ParameterText = z.string().max(64 * 1024);

export const ParameterValues = z.record(Text, z.number());
export type ParameterValues = z.infer<typeof ParameterValues>;

/** A number that a bot is told before each match. One with a range can be tuned. */
export const Parameter = z.object({
  name: z.string(),
  value: z.number(),
  min: z.number().optional(),
  max: z.number().optional(),
  step: z.number().optional().describe('How far a tuning tries to either side'),
  integer: z.literal(true).optional(),
});
export type Parameter = z.infer<typeof Parameter>;

export function checkValue({ name, value, min, max, integer }: Parameter): void {
  if (value < (min ?? -Infinity) || value > (max ?? Infinity)) {
    throw new InputError(
      `parameter "${name}": the value ${value} is outside its range of ${String(min)} to ${String(max)}`,
    );
  }
  if (integer && !Number.isInteger(value))
    throw new InputError(`parameter "${name}" is an integer, and ${value} is not`);
}

export function noSuchParameter(name: string, known: readonly string[]): InputError {
  return new InputError(`it has no parameter "${name}" (it has: ${known.join(', ') || 'none'})`);
}

export function checkOverrides(declared: readonly Parameter[], overrides: ParameterValues): void {
  const names = declared.map(({ name }) => name);
  for (const [name, value] of Object.entries(overrides)) {
    const parameter = declared[names.indexOf(name)];
    if (!parameter) throw noSuchParameter(name, names);
    checkValue({ ...parameter, value });
  }
}
