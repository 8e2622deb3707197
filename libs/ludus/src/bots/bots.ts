// The registered bots of a store or a server.

import { InputError, allItems } from '@ludus/contracts';
import { writeBotFiles } from '@ludus/programs';
import { BuildCache } from '@ludus/runners';
import { findGame, storeGame } from '../games/games.ts';
import type { Ludus } from '../ludus.ts';
import type { BotFields } from '../requests.ts';
import { contentOf, isLocal, readBots, warnOfGuessedOrder } from './given.ts';
import { uploadBots } from './registration.ts';

export async function listBots(ludus: Ludus, text: string | undefined) {
  const game = text === undefined ? undefined : (await findGame(ludus, text)).rules.name;
  const api = await ludus.api();
  return allItems((query) => api.listBots({ ...query, game }));
}

export async function addBots(ludus: Ludus, fields: BotFields & { game: string; bots: string[] }) {
  const game = await findGame(ludus, fields.game);
  const given = await readBots(ludus, game, fields.bots, fields);
  const bots = given.map((bot) => {
    if (bot.pace)
      throw new InputError(
        'a tc, nodes, depth or cores is no part of a bot, so give it when the bot plays',
      );
    if (isLocal(bot)) return bot;
    throw new InputError(`there is no file or folder "${bot.reference}"`);
  });
  const session = await ludus.open('write');
  await storeGame(session.api, game);
  const versions = await uploadBots(session, game, bots);
  warnOfGuessedOrder(ludus, bots);
  return [...versions.values()];
}

export async function exportBot(ludus: Ludus, gameText: string, reference: string, folder: string) {
  const game = await findGame(ludus, gameText);
  const { files, manifest, hash } = await contentOf(await ludus.api(), game, { reference });
  writeBotFiles(folder, files);
  return { folder, hash, manifest, files: files.map(({ path }) => path) };
}

export async function eraseBot(ludus: Ludus, game: string, name: string) {
  const { rules } = await findGame(ludus, game);
  const { bots } = await ludus.api('change');
  const deletion = await bots.delete(rules.name, name);
  // Even a server's bot may have been built here, to verify a match.
  await new BuildCache(ludus.settings.sandbox.buildFolder).discardErased((hashes) =>
    bots.erasedAmong(hashes),
  );
  return deletion;
}
