import { valuesOf, type Manifest, type ParameterValues } from '@ludus/contracts';
import type { Seat } from '@ludus/match';
import { LANGUAGE_TABLE } from '@ludus/programs';
import { hash } from 'node:crypto';

/** A hash, since the match's own seed would give away the cards. */
const seedFor = (seed: number, seat: Seat) =>
  parseInt(hash('sha256', `${seed} ${seat}`).slice(0, 8), 16) >>> 1;

/** The prefix keeps a parameter from being PATH or LD_PRELOAD. */
function variablesOf({ parameters }: Manifest, overrides: ParameterValues | undefined) {
  if (!parameters) return {};
  const values = valuesOf(parameters, overrides);
  const variables = Object.entries(values).map(
    ([name, value]) => [`LUDUS_PARAM_${name.toUpperCase()}`, String(value)] as const,
  );
  return { ...Object.fromEntries(variables), LUDUS_PARAMETERS: JSON.stringify(values) };
}

/** What a bot's process is given in one match, beyond what every process in a sandbox has. */
export const environmentOf = (
  manifest: Manifest,
  seat: Seat,
  seed: number,
  parameters?: ParameterValues,
) => ({
  ...LANGUAGE_TABLE[manifest.language].environment,
  ...variablesOf(manifest, parameters),
  LUDUS_SEED: String(seedFor(seed, seat)),
});
