// Apart from the schemas, so that an isolate host starts without loading Zod.

import type { Parameter, ParameterValues } from './parameters.ts';

/** Only what is declared gets a value, so nothing else can reach a bot's environment. */
export function valuesOf(
  declared: readonly Parameter[],
  overrides: ParameterValues = {},
): ParameterValues {
  const given = new Map(Object.entries(overrides));
  return Object.fromEntries(declared.map(({ name, value }) => [name, given.get(name) ?? value]));
}
