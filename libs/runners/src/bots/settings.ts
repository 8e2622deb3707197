import { BotSettings, InputError, messageOf, parseInput, type BotFile } from '@ludus/contracts';
import { textOf } from './text.ts';

const KEYS = Object.keys(BotSettings.shape);

/** Keys may be in any letter case, and an empty value is as good as none. */
export function parseSettings(given: object, origin: string): BotSettings {
  const entries = Object.entries(given).map(([key, value]: [string, unknown]) => {
    const known = key.trim().toLowerCase();
    if (!KEYS.includes(known)) {
      throw new InputError(`${origin}: "${key}" is not a setting (these are: ${KEYS.join(', ')})`);
    }
    return [known, value] as const;
  });
  return parseInput(
    BotSettings,
    Object.fromEntries(entries.filter(([, value]) => value !== '')),
    origin,
  );
}

/** What the bot's own `bot.yaml` says, if it has one. */
export async function settingsIn(files: readonly BotFile[]): Promise<BotSettings> {
  const file = files.find(({ path }) => /^bot\.ya?ml$/i.test(path));
  if (!file) return {};
  const { default: yaml } = await import('yaml');
  let document: unknown;
  try {
    // Every value is text, so that a bot may be called 2048 or "no".
    document = yaml.parse(textOf(file), { schema: 'failsafe', logLevel: 'error' }) ?? '';
  } catch (error) {
    throw new InputError(`${file.path}: ${messageOf(error).replace(/:?\n.*/s, '')}`);
  }
  if (document === '') return {};
  if (typeof document !== 'object' || document === null || Array.isArray(document)) {
    throw new InputError(`${file.path} must hold lines of the form "key: value"`);
  }
  return parseSettings(document, file.path);
}
