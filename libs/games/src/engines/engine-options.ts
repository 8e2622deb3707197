// An engine lists its options when it is greeted. Most ignore, without a word, a name or a value that they do not know.

import { excerpt, type EngineSetup } from '@ludus/match';
import { wordsOf } from './search-output.ts';

interface EngineOption {
  readonly name: string;
  readonly type: string;
  readonly defaultValue: string | undefined;
  readonly min: number;
  readonly max: number;
  readonly choices: readonly string[];
}

const KEYWORDS = ['default', 'min', 'max', 'var'];
const NAMES_SHOWN = 30;
export const THREADS = 'Threads';

/** A parameter's name can hold no space. */
export const optionKey = (name: string) => name.toLowerCase().replace(/[\s_]+/g, '');

const isThreads = ([name]: [string, unknown]) => optionKey(name) === optionKey(THREADS);

function parseOption(line: string): EngineOption | undefined {
  const words = wordsOf(line);
  const typeAt = words.indexOf('type');
  if (words[0] !== 'option' || words[1] !== 'name' || typeAt < 3) return undefined;
  const fields: string[][] = [[]];
  for (const word of words.slice(typeAt + 2)) {
    if (KEYWORDS.includes(word)) fields.push([word]);
    else fields.at(-1)?.push(word);
  }
  const valuesOf = (keyword: string) =>
    fields.filter(([first]) => first === keyword).map((field) => field.slice(1).join(' '));
  return {
    name: words.slice(2, typeAt).join(' '),
    type: words[typeAt + 1] ?? '',
    defaultValue: valuesOf('default')[0],
    min: Number(valuesOf('min')[0] ?? -Infinity),
    max: Number(valuesOf('max')[0] ?? Infinity),
    choices: valuesOf('var'),
  };
}

/** A value as the engine spells it, or what it should have been. */
function spell(
  option: EngineOption,
  given: string | number,
): { value: string } | { wanted: string } {
  const { type, min, max } = option;
  if (type === 'spin') {
    // A tuning tries values in between.
    const value =
      typeof given === 'number'
        ? Math.round(given)
        : /^[+-]?\d+$/.test(given)
          ? Number(given)
          : NaN;
    if (!Number.isNaN(value) && !(value < min || value > max)) return { value: String(value) };
    return { wanted: `a whole number from ${min} to ${max}` };
  }
  const choices =
    type === 'check' ? ['true', 'false'] : type === 'button' ? ['true'] : option.choices;
  if (choices.length === 0) return { value: String(given) };
  const value = choices.find((choice) => choice.toLowerCase() === String(given).toLowerCase());
  return value === undefined ? { wanted: `one of ${excerpt(choices.join(', '), 200)}` } : { value };
}

/**
 * The `setoption` commands for an engine that has greeted in this way, and the first that it would not obey. One that
 * lists no options at all is sent them as they are.
 */
export function setOptions(
  greeting: string,
  { options, parameters, cores }: EngineSetup,
  forRules: Readonly<Record<string, string>>,
): { commands: string[]; problem: string | undefined } {
  const listed = greeting.split('\n').flatMap((line) => parseOption(line) ?? []);
  const known = new Map(listed.map((option) => [optionKey(option.name), option]));
  const given = Object.entries({ ...options, ...parameters, ...forRules });
  // It gets as many threads as it has cores. They come first, as some engines then clear their tables with them.
  const listedThreads = known.get(optionKey(THREADS));
  const hasThreads =
    given.some(isThreads) || (listedThreads && listedThreads.defaultValue !== String(cores));
  const wanted = given.filter((entry) => !isThreads(entry));
  if (hasThreads) wanted.unshift([THREADS, cores]);

  const optionKeys = new Set(Object.keys(options).map(optionKey));
  const twice = Object.keys(parameters).find((name) => optionKeys.has(optionKey(name)));
  let problem =
    twice &&
    `"${twice}" is one of its parameters, so give it as parameters.${twice}, and not as an option`;
  const commands = wanted.flatMap(([name, value]) => {
    if (listed.length === 0) return `setoption name ${name} value ${value}`;
    const option = known.get(optionKey(name));
    if (!option) {
      const names = listed.slice(0, NAMES_SHOWN).map((each) => excerpt(each.name, 40));
      problem ??= `it has no option "${name}" (it has: ${names.join(', ')}${listed.length > NAMES_SHOWN ? ' and more' : ''})`;
      return [];
    }
    const spelt = spell(option, value);
    if ('value' in spelt)
      return `setoption name ${option.name}${option.type === 'button' ? '' : ` value ${spelt.value}`}`;
    problem ??= `its option "${name}" must be ${spelt.wanted}, not ${value}`;
    return [];
  });
  return { commands, problem };
}

/** The value of the option `Threads` among these. */
export function threadsIn(options: Readonly<Record<string, string>> = {}): number | undefined {
  const [, value] = Object.entries(options).find(isThreads) ?? [];
  return value === undefined ? undefined : Number(value);
}
