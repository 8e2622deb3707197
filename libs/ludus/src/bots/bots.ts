import {
  BUILTIN_PREFIX,
  InputError,
  STANDARD_SEED,
  allItems,
  canSit,
  sideName,
  type BotVersion,
  type Conditions,
  type Manifest,
} from '@ludus/contracts';
import { dialectIn, resolveConditions, speakerOf } from '@ludus/evaluations';
import type { GameCatalog, GameFacts, Serving } from '@ludus/games';
import { dialectsOf } from '@ludus/match';
import { packBuiltin, writeBotFiles, type PackedBot } from '@ludus/programs';
import { BuildCache } from '@ludus/runners';
import { conditionsRequest } from '../games/conditions.ts';
import { findGame, storeGame } from '../games/games.ts';
import { withArena, type LocalArena } from '../playing/local-arena.ts';
import type { BotFields, ConditionFields } from '../requests.ts';
import type { Workspace } from '../ludus.ts';
import { isLocal, nameOf, readBotArgument, readBotArguments } from './given.ts';
import { createConsultant, type Advice } from './consultant.ts';
import { adviseOnName, contentOf, uploadBot, warnOfGuessedOrder } from './register.ts';

const SPARRING_PARTNER = `${BUILTIN_PREFIX}random`;

type TrialFields = ConditionFields & BotFields & { readonly bot: string };

export async function listBots(workspace: Workspace, text: string | undefined) {
  const game = text === undefined ? undefined : (await findGame(workspace, text)).rules.name;
  const api = await workspace.api();
  return allItems((query) => api.listBots({ ...query, game }));
}

export async function addBots(
  workspace: Workspace,
  fields: BotFields & { game: string; bots: string[] },
): Promise<BotVersion[]> {
  const game = await findGame(workspace, fields.game);
  const given = await readBotArguments(game, fields.bots, fields, workspace.settings.quotas);
  const bots = given.map((bot) => {
    if (isLocal(bot)) return bot;
    throw new InputError(`there is no file or folder "${bot.reference}"`);
  });
  const session = await workspace.open('write');
  await storeGame(session.api, game);
  const versions = [];
  for (const bot of bots)
    versions.push(await uploadBot(session, game, bot).catch(adviseOnName(bot.text)));
  warnOfGuessedOrder(workspace, bots);
  return versions;
}

export async function exportBot(
  workspace: Workspace,
  { game, bot: reference, folder }: { game: string; bot: string; folder: string },
) {
  const facts = await findGame(workspace, game);
  const bot = { reference, name: undefined };
  const { files, manifest, hash } = await contentOf(await workspace.api(), facts, bot);
  writeBotFiles(folder, files);
  return { folder, hash, manifest, files: files.map(({ path }) => path) };
}

export async function eraseBot(
  workspace: Workspace,
  { game, name }: { game: string; name: string },
) {
  const { rules } = await findGame(workspace, game);
  const { bots } = await workspace.api('change');
  const deletion = await bots.delete(rules.name, name);
  // Even a server's bot may have been built here, to verify a match.
  await new BuildCache(workspace.settings.sandbox.buildFolder).discardErased((hashes) =>
    bots.erasedAmong(hashes),
  );
  return deletion;
}

/** Builds and starts one bot on this machine, and stores nothing. */
async function withBot<Value>(
  workspace: Workspace,
  game: GameFacts,
  fields: TrialFields,
  work: (
    arena: LocalArena,
    conditions: Conditions,
    bot: PackedBot & { name: string; buildOutput: string },
  ) => Promise<Value>,
): Promise<Value> {
  const wanted = conditionsRequest(game, fields);
  const bot = await readBotArgument(game, fields.bot, fields, workspace.settings.quotas);
  const name = nameOf(bot);
  const content = await contentOf(await workspace.api(), game, bot);
  const conditions = resolveConditions(game, wanted, [speakerOf(game, name, content.manifest)]);
  return withArena(workspace, {}, async (arena) => {
    const buildOutput = await arena.checkBot(conditions, bot, content);
    arena.warnOfRisk();
    warnOfGuessedOrder(workspace, [bot]);
    return work(arena, conditions, { ...content, name, buildOutput });
  });
}

/** A bot that shows no dialect may have been sent lines that it cannot read, so the others are `untried`. */
function dialectOf(game: GameFacts, manifest: Manifest, { options }: Conditions) {
  const played = dialectIn(game, options);
  if (played === undefined) return undefined;
  const isGuess = !manifest.dialect && speakerOf(game, '', manifest).dialect !== undefined;
  const others = dialectsOf(game.rules.options).filter((each) => each !== played);
  return { played, untried: isGuess ? others : [] };
}

export type BotTrial = Awaited<ReturnType<typeof tryBot>>;

/** Plays one match against `builtin:random`. */
export async function tryBot(workspace: Workspace, fields: TrialFields) {
  const game = await findGame(workspace, fields.game);
  return withBot(workspace, game, fields, async (arena, conditions, bot) => {
    const seat = canSit(bot.manifest, 0) ? 0 : 1;
    const partner = { name: SPARRING_PARTNER, hash: await arena.admitRandomBot(conditions) };
    const bySeat = new Array<typeof partner>(game.rules.seats.min - 1)
      .fill(partner)
      .toSpliced(seat, 0, bot);
    const played = await arena.playOne(conditions, fields.seed ?? STANDARD_SEED, bySeat);
    const dialect = dialectOf(game, bot.manifest, conditions);
    return { ...played, bot, seat, side: sideName(game.rules, seat), dialect };
  });
}

/** Lends a bot that gives its move in any position, for a game that has an HTTP API. */
export async function consultBot(
  workspace: Workspace,
  fields: TrialFields,
  work: (bot: {
    name: string;
    serving: Serving;
    consult: (position: unknown) => Promise<Advice>;
  }) => Promise<void>,
): Promise<void> {
  const game = await findGame(workspace, fields.game);
  const serving = servingOf(workspace.games, game);
  await withBot(workspace, game, fields, (arena, conditions, { name, hash }) => {
    const isBuiltin = game.builtinBots.some((each) => packBuiltin(game, each).hash === hash);
    const served = { hash, isBuiltin, conditions, seed: fields.seed ?? STANDARD_SEED };
    return work({ name, serving, consult: createConsultant(arena, serving, served) });
  });
}

function servingOf({ latest }: GameCatalog, game: GameFacts): Serving {
  const serving = latest.find((each) => each === game)?.serving;
  if (serving) return serving;
  const served = latest.filter(({ serving }) => serving).map(({ rules }) => rules.name);
  throw new InputError(
    `${game.rules.name} has no HTTP API to offer a bot through (these do: ${served.join(', ')})`,
  );
}
