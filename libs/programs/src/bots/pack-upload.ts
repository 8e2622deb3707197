import {
  BUILTIN_PREFIX,
  BotName,
  InputError,
  enforceQuota,
  nothingIf,
  parseInput,
  type BotUpload,
  type Manifest,
  type Quotas,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { namesOfUrl, packUrl, parseBotUrl } from '../urls/url-package.ts';
import { aboutBot, packBot, type PackedBot } from './package.ts';
import { settingsIn } from './settings.ts';
import { unwrapBot } from './unwrap.ts';

export function checkBotName(name: string | undefined): string {
  if (name === undefined) throw new InputError('a bot of several files needs a "name"');
  if (name.startsWith(BUILTIN_PREFIX))
    throw new InputError(`a bot's name cannot start with "${BUILTIN_PREFIX}"`);
  return parseInput(BotName, name, "a bot's name");
}

/** Every list of versions carries it. */
export function admitManifest(manifest: Manifest, quotas: Quotas): void {
  enforceQuota(quotas, 'manifestKb', Buffer.byteLength(JSON.stringify(manifest)) / 1024);
}

/** Its name is the one that the settings give, or else that of its URL, lone file, archive or wrapping folder. */
export async function packUpload(
  game: GameFacts,
  { files: given, settings, url: text }: Omit<BotUpload, 'game'>,
  quotas: Quotas,
): Promise<PackedBot & { name: string }> {
  const url = text === undefined ? undefined : parseBotUrl(text);
  const { files, name: found } = url
    ? { files: [], name: namesOfUrl(url)[0] }
    : await unwrapBot(given, settings, quotas);
  const name = checkBotName(settings.name ?? (await settingsIn(files)).name ?? found);
  return aboutBot(name, async () => {
    const bot = await (url ? packUrl(game, url, settings) : packBot(game, files, settings, quotas));
    admitManifest(bot.manifest, quotas);
    return { ...bot, name };
  });
}

/**
 * Bundles a Node.js program as a worker will, and drops the outcome. A worker does that outside any sandbox,
 * so whoever takes bots from strangers first finds out, under a limit, what it costs.
 */
export async function rehearseBundling({ manifest, files }: PackedBot): Promise<void> {
  const { runner, language } = manifest;
  const main = files.find(({ path }) => path === manifest.files[0]);
  if (!main || runner === 'isolate' || runner === 'url') return;
  if (language !== 'javascript' && language !== 'typescript') return;
  const { bundleForNode } = await import('../languages/node-bundle.ts');
  await bundleForNode(main, files).catch(nothingIf('invalid'));
}
