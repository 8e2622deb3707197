import {
  BotSettings,
  InputError,
  PaceRequest,
  messageOf,
  parseInput,
  type BotFile,
} from '@ludus/contracts';
import { textOf } from './files.ts';

const KEYS = Object.keys(BotSettings.shape);

export const isSettingsFile = ({ path }: BotFile) => /^bot\.ya?ml$/i.test(path);

/** `parameters.greed.max` and its value become the YAML that says the same. */
function parameterTexts(steps: readonly string[], value: unknown): unknown[] {
  if (steps.length === 0) return [value].flat();
  // A value in brackets is YAML itself.
  const leaf = typeof value === 'string' && /^\s*[[{]/.test(value) ? value : JSON.stringify(value);
  return [steps.reduceRight((text, step) => `{ ${JSON.stringify(step)}: ${text} }`, leaf)];
}

/** `options.Hash` and its value, or a map of such, become `Hash=VALUE`. */
function optionTexts(name: string, value: unknown): unknown[] {
  if (Array.isArray(value)) return value.flatMap((each) => optionTexts(name, each));
  if (name !== '') return [typeof value === 'string' ? `${name}=${value}` : value];
  if (typeof value !== 'object' || value === null) return value === '' ? [] : [value];
  return Object.entries(value).flatMap(([key, each]) => optionTexts(key, each));
}

const isPace = (key: string) => Object.hasOwn(PaceRequest.shape, key.trim().toLowerCase());

/** Takes out of a bot's settings those that its evaluation grants it. They are no part of the bot. */
export function splitPace(given: object, origin: string) {
  const entries: [string, unknown][] = Object.entries(given);
  const own = entries
    .filter(([key]) => isPace(key))
    .map(([key, value]) => [key.trim().toLowerCase(), String(value)] as const)
    .map(([key, text]) => [
      key,
      key !== 'tc' && /^\s*\d+(e\d)?\s*$/.test(text) ? Number(text) : text,
    ]);
  return {
    pace: own.length > 0 ? parseInput(PaceRequest, Object.fromEntries(own), origin) : undefined,
    rest: Object.fromEntries(entries.filter(([key]) => !isPace(key))),
  };
}

/** Keys may be in any letter case, and an empty value is as good as none. */
export function parseSettings(given: object, origin: string): BotSettings {
  const parameters: unknown[] = [];
  const options: unknown[] = [];
  const entries = Object.entries(given).flatMap(([key, value]: [string, unknown]) => {
    const known = key.trim().toLowerCase();
    if (known.split('.')[0] === 'parameters') {
      if (value !== '') parameters.push(...parameterTexts(key.trim().split('.').slice(1), value));
      return [];
    }
    if (known.split('.')[0] === 'options') {
      options.push(...optionTexts(key.trim().slice('options.'.length), value));
      return [];
    }
    if (isPace(known)) {
      throw new InputError(
        `${origin}: a bot does not choose its own "${known}". Give all bots --${known}, or one --bot NAME.${known}=VALUE where it is neither judged nor on a ladder`,
      );
    }
    if (!KEYS.includes(known)) {
      throw new InputError(`${origin}: "${key}" is not a setting (these are: ${KEYS.join(', ')})`);
    }
    return [[known, value] as const];
  });
  if (parameters.length > 0) entries.push(['parameters', parameters]);
  if (options.length > 0) entries.push(['options', options]);
  return parseInput(
    BotSettings,
    Object.fromEntries(entries.filter(([, value]) => value !== '')),
    origin,
  );
}

/** Every value is text, so that a bot may be called 2048 or "no". */
export async function parseYaml(text: string, origin: string): Promise<unknown> {
  const { default: yaml } = await import('yaml');
  try {
    return yaml.parse(text, { schema: 'failsafe', logLevel: 'error' });
  } catch (error) {
    throw new InputError(`${origin}: ${messageOf(error).replace(/:?\n.*/s, '')}`);
  }
}

/** For a file of settings, which may be empty. */
export async function parseYamlKeys(text: string, origin: string): Promise<object> {
  const document = (await parseYaml(text, origin)) ?? '';
  if (document === '') return {};
  if (typeof document !== 'object' || Array.isArray(document))
    throw new InputError(`${origin} must hold lines of the form "key: value"`);
  return document;
}

/** What the bot's own `bot.yaml` says, if it has one. */
export async function settingsIn(files: readonly BotFile[]): Promise<BotSettings> {
  const file = files.find(isSettingsFile);
  if (!file) return {};
  const document = await parseYamlKeys(textOf(file), file.path);
  const entries = Object.entries(document).map(([key, value]: [string, unknown]) => {
    const isNested = key.trim().toLowerCase() === 'parameters' && typeof value === 'object';
    return [key, isNested ? JSON.stringify(value) : value] as const;
  });
  return parseSettings(Object.fromEntries(entries), file.path);
}
