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
   * The option called `dialect`, in a game that has several referees. The first choice is the original,
   * and is left out of parsed options, so that its matches are those from before the game had another.
   */
  | {
      readonly kind: 'dialect';
      readonly choices: readonly [string, ...string[]];
      readonly default: null;
      /** By dialect, the defaults that it gives the other options. */
      readonly presets: Readonly<Record<string, OptionValues>>;
    }
  /**
   * One of `names`, or a file's text, which is told from a name by its line breaks. Only the command
   * line takes a path, and reads it at once, so that a server never opens one.
   */
  | {
      readonly kind: 'file';
      readonly names: readonly string[];
      readonly default: string;
      /** Gives one spelling for files that mean the same: a name, or text with a line break. */
      normalise(
        text: string,
        dialect?: string,
      ): { readonly value: string } | { readonly problem: string };
    }
);

export type OptionSpecs<Options> = { readonly [Name in keyof Options]: OptionSpec };

export function describeValues(spec: OptionSpec): string {
  switch (spec.kind) {
    case 'integer':
      return `a whole number from ${spec.min} to ${spec.max}`;
    case 'choice':
    case 'dialect':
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
    case 'dialect':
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

export const DIALECT = 'dialect';

/** The original first. Most games have none. */
export function dialectsOf(specs: OptionSpecs<OptionValues>): readonly string[] {
  const spec = specs[DIALECT];
  return spec?.kind === 'dialect' ? spec.choices : [];
}

/** What these options say of it, which may be no dialect's name. */
export const givenDialect = (given: OptionValues): OptionValue =>
  Object.entries(given).findLast(([key]) => key.toLowerCase() === DIALECT)?.[1] ?? null;

/** The one that these options name, as given or as parsed. */
export function namedDialect(
  specs: OptionSpecs<OptionValues>,
  given: OptionValues,
): string | undefined {
  const spec = specs[DIALECT];
  return spec?.kind === 'dialect' ? parseValue(spec, givenDialect(given))?.toString() : undefined;
}

function parseOption(
  name: string,
  spec: OptionSpec,
  given: OptionValue,
  dialect: string | undefined,
): { value: OptionValue } | { problem: string } {
  const value = given === null ? spec.default : parseValue(spec, given);
  if (value !== undefined) return { value };
  const text = String(given);
  if (spec.kind === 'file' && text.includes('\n')) {
    const read = spec.normalise(text, dialect);
    return 'problem' in read ? { problem: `option "${name}": ${read.problem}` } : read;
  }
  const values = describeValues(spec) + (spec.kind === 'file' ? "'s lines of text" : '');
  return { problem: `option "${name}" must be ${values}, not "${excerpt(text)}"` };
}

function defaultsIn(specs: OptionSpecs<OptionValues>, dialect: string | undefined): OptionValues {
  const defaults: Record<string, OptionValue> = {};
  for (const [name, spec] of Object.entries(specs))
    if (spec.kind !== 'dialect') defaults[name] = spec.default;
  const spec = specs[DIALECT];
  if (spec?.kind !== 'dialect' || dialect === undefined || dialect === spec.choices[0])
    return defaults;
  return { [DIALECT]: dialect, ...defaults, ...spec.presets[dialect] };
}

/** Fills in defaults. Values may be typed, as in JSON, or text, as on a command line. */
export function parseOptions(
  specs: OptionSpecs<OptionValues>,
  given: OptionValues,
): { options: OptionValues } | { problem: string } {
  const known = Object.entries(specs);
  const dialect = namedDialect(specs, given);
  const defaults = defaultsIn(specs, dialect);
  const options = { ...defaults };
  for (const [key, value] of Object.entries(given)) {
    const found = findOption(specs, key);
    if (!found) {
      const names = known.map(([name]) => name).join(', ') || 'none';
      return { problem: `unknown option "${key}" (the options are: ${names})` };
    }
    const [name, spec] = found;
    const parsed = parseOption(name, spec, value, dialect);
    if ('problem' in parsed) return parsed;
    if (value !== null && spec.kind !== 'dialect') options[name] = parsed.value;
  }
  return { options };
}
