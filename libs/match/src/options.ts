export type OptionValue = string | number | boolean | null;
export type OptionValues = Readonly<Record<string, OptionValue>>;

export type OptionSpec = { readonly summary: string } & (
  | {
      readonly kind: 'integer';
      readonly min: number;
      readonly max: number;
      readonly default: number | null;
    }
  | { readonly kind: 'choice'; readonly choices: readonly string[]; readonly default: string }
  | { readonly kind: 'boolean'; readonly default: boolean }
);

export type OptionSpecs<Options> = { readonly [Name in keyof Options]: OptionSpec };

export function describeValues(spec: OptionSpec): string {
  switch (spec.kind) {
    case 'integer':
      return `a whole number from ${spec.min} to ${spec.max}`;
    case 'choice':
      return `one of ${spec.choices.join(', ')}`;
    case 'boolean':
      return 'true or false';
  }
}

function parseValue(spec: OptionSpec, given: OptionValue): OptionValue | undefined {
  const text = String(given).trim().toLowerCase();
  switch (spec.kind) {
    case 'integer': {
      const value = /^[+-]?\d+$/.test(text) ? Number(text) : NaN;
      return value >= spec.min && value <= spec.max ? value : undefined;
    }
    case 'choice':
      return spec.choices.find((choice) => choice.toLowerCase() === text);
    case 'boolean':
      return text === 'true' || text === 'false' ? text === 'true' : undefined;
  }
}

/** Fills in defaults. Values may be typed, as in JSON, or text, as on a command line. */
export function parseOptions(
  specs: OptionSpecs<OptionValues>,
  given: OptionValues,
): { options: OptionValues } | { problem: string } {
  const known = Object.entries(specs);
  const options = Object.fromEntries<OptionValue>(
    known.map(([name, spec]) => [name, spec.default]),
  );
  for (const [key, value] of Object.entries(given)) {
    const found = known.find(([name]) => name.toLowerCase() === key.toLowerCase());
    if (!found) {
      const names = known.map(([name]) => name).join(', ') || 'none';
      return { problem: `unknown option "${key}" (the options are: ${names})` };
    }
    const [name, spec] = found;
    const parsed = value === null ? spec.default : parseValue(spec, value);
    if (parsed === undefined) {
      return {
        problem: `option "${name}" must be ${describeValues(spec)}, not "${String(value)}"`,
      };
    }
    options[name] = parsed;
  }
  return { options };
}
