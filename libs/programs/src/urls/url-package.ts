// A bot behind a URL is stored like any other. Its one file holds the URL, so that a password or key
// in it is guarded as source is, and stays out of the manifest, which is public.

import { InputError, withoutCredentials, type BotSettings } from '@ludus/contracts';
import { NO_JSON_TURNS, urlProtocolsOf, type GameFacts } from '@ludus/games';
import { textOf, type BotPackage } from '../bots/files.ts';
import { seal, type PackedBot } from '../bots/package.ts';

const MAX_URL_LENGTH = 4096;
/** Any other would have no effect, where whoever gave it expects one. */
const URL_SETTINGS = ['name', 'protocol', 'alias'];

/** Also a mistyped one, which must not be repeated in a message as a file's name would be. */
export const looksLikeUrl = (text: string) => /^\s*([a-z][\w+-]*:\/\/|https?:[/\\])/i.test(text);

/** No message repeats the text. */
export function parseBotUrl(text: string): URL {
  // Read by the standard, the start of such a password would be a port, and its end a path.
  if (/^[^/]*\/\/[^/?#@[]*:[^/?#@]*[/?#].*@/s.test(text))
    throw new InputError(
      "in a bot's URL, a password needs %2F for /, %3F for ? and %23 for #, and a path needs %40 for @",
    );
  const url = URL.parse(text.trim());
  if (url === null || !['http:', 'https:'].includes(url.protocol) || url.port === '0')
    throw new InputError("a bot's URL must have the form http://HOST:PORT/PATH or https://…");
  if (url.href.length > MAX_URL_LENGTH)
    throw new InputError(`a bot's URL may have at most ${MAX_URL_LENGTH} characters`);
  url.hash = '';
  return url;
}

/** From the shortest to the fullest. None has the user, password or query. */
export function namesOfUrl(url: URL): [string, string] {
  return [url.host, withoutCredentials(url.href).replace(/^\w+:\/\//, '')];
}

export function packUrl(game: GameFacts, url: URL, settings: BotSettings): PackedBot {
  const [stray] =
    Object.entries<unknown>(settings).find(
      ([key, value]) => value !== undefined && !URL_SETTINGS.includes(key),
    ) ?? [];
  if (stray) throw new InputError(`"${stray}" is not for a bot behind a URL`);
  const names = urlProtocolsOf(game);
  const { protocol = names[0], alias } = settings;
  if (protocol === undefined || names.length === 0)
    throw new InputError(
      `${game.rules.name} has no protocol for a bot behind a URL: ${NO_JSON_TURNS}`,
    );
  if (!names.includes(protocol))
    throw new InputError(`a bot behind a URL speaks ${names.join(' or ')}, not ${protocol}`);
  return seal({
    // A manifest has a language, and this is the one for what Ludus does not build.
    manifest: {
      language: 'executable',
      protocol,
      runner: 'url',
      files: [],
      ...(alias && { alias }),
    },
    files: [{ path: 'url.txt', bytes: Buffer.from(`${url.href}\n`) }],
  });
}

export function urlIn({ files }: BotPackage): URL {
  return new URL(files.map(textOf).join('').trim());
}
