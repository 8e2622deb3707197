// Reads the setting `options`, which an engine is sent by `setoption`.

import {
  InputError,
  MAX_CORES,
  PaceRequest,
  type BotSettings,
  type Manifest,
} from '@ludus/contracts';
import { THREADS, optionKey, threadsIn, type GameFacts } from '@ludus/games';
import { excerpt } from '@ludus/match';

const MAX_OPTIONS = 500;
/** Each is sent within one line, whose words `name` and `value` have a meaning. */
const OPTION = /^\s*([^\s=_\p{C}][^=\p{C}]*)=([^\p{C}]*)$/u;

/** Of two that are called alike, the later counts. */
export function readEngineOptions(
  { protocols }: GameFacts,
  { protocol }: Manifest,
  ...layers: BotSettings['options'][]
): Pick<Manifest, 'options'> {
  const options = new Map<string, [string, string]>();
  for (const text of layers.flatMap((layer) => layer ?? [])) {
    const [, name, value] = OPTION.exec(text) ?? [];
    if (name === undefined || value === undefined || /\svalue(\s|$)/.test(name))
      throw new InputError(
        `"options" must have entries like "Hash: 64", not ${JSON.stringify(excerpt(text, 60))}`,
      );
    if (!PaceRequest.shape.cores.safeParse(threadsIn({ [name]: value })).success)
      throw new InputError(`the option ${THREADS} must be a whole number from 1 to ${MAX_CORES}`);
    options.set(optionKey(name), [name.trim(), value.trim()]);
  }
  if (options.size === 0) return {};
  if (!protocols.find(({ name }) => name === protocol)?.engine)
    throw new InputError(
      `"options" are for a UCI or UGI engine, and it speaks ${protocol}. Any bot can have "parameters"`,
    );
  if (options.size > MAX_OPTIONS)
    throw new InputError(`an engine may be given at most ${MAX_OPTIONS} options`);
  return { options: Object.fromEntries(options.values()) };
}
