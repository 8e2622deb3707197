import { excerpt } from './fault.ts';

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
  /**
   * One of `names`, or a file's text, which is told from a name by its line breaks. Only the command
   * line takes a path, and reads it at once, so that a server never opens one.
   */
  | {
      readonly kind: 'file';
      readonly names: readonly string[];
      readonly default: string;
      /** Gives one spelling for files that mean the same: a name, or text with a line break. */
      normalise(text: string): { readonly value: string } | { readonly problem: string };
    }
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
    case 'file':
      return `one of ${spec.names.join(', ')}, or a file`;
  }
}

/** A value that is typed out, which a file's text is not. */
export function parseValue(spec: OptionSpec, given: OptionValue): OptionValue | undefined {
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
    case 'file':
      return spec.names.find((name) => name.toLowerCase() === text);
  }
}

export function findOption(
  specs: OptionSpecs<OptionValues>,
  key: string,
): [name: string, spec: OptionSpec] | undefined {
  return Object.entries(specs).find(([name]) => name.toLowerCase() === key.toLowerCase());
}

function parseOption(
  name: string,
  spec: OptionSpec,
  given: OptionValue,
): { value: OptionValue } | { problem: string } {
  const value = given === null ? spec.default : parseValue(spec, given);
  if (value !== undefined) return { value };
  const text = String(given);
  if (spec.kind === 'file' && text.includes('\n')) {
    const read = spec.normalise(text);
    return 'problem' in read ? { problem: `option "${name}": ${read.problem}` } : read;
  }
  const values = describeValues(spec) + (spec.kind === 'file' ? "'s lines of text" : '');
  return { problem: `option "${name}" must be ${values}, not "${excerpt(text)}"` };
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
    const found = findOption(specs, key);
    if (!found) {
      const names = known.map(([name]) => name).join(', ') || 'none';
      return { problem: `unknown option "${key}" (the options are: ${names})` };
    }
    const [name, spec] = found;
    const parsed = parseOption(name, spec, value);
    if ('problem' in parsed) return parsed;
    options[name] = parsed.value;
  }
  return { options };
}
