import {
  BUILTIN_PREFIX,
  InputError,
  STANDARD_SEED,
  allItems,
  canSit,
  sideName,
  type Conditions,
  type Manifest,
} from '@ludus/contracts';
import { dialectIn, resolveConditions, speakerOf, withRefereeBot } from '@ludus/evaluations';
import type { GameFacts, Problem, Serving } from '@ludus/games';
import {
  DIALECT,
  dialectsOf,
  excerpt,
  gameReferee,
  sampleSeed,
  type Answer,
  type AnyAction,
  type Exchange,
  type Fault,
  type Protocol,
} from '@ludus/match';
import { packBuiltin, writeBotFiles } from '@ludus/programs';
import { BuildCache, Sitting, startOf, type Arena } from '@ludus/runners';
import { conditionsRequest } from '../games/conditions.ts';
import { findGame, storeGame } from '../games/games.ts';
import { findPlayedGame, type PlayedGame } from '../games/inputs.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf } from '../playing/local-arena.ts';
import type { BotFields, ConditionFields } from '../requests.ts';
import {
  checkBot,
  contentOf,
  isLocal,
  readBots,
  readWholeBot,
  warnOfGuessedOrder,
} from './given.ts';
import { uploadBots } from './registration.ts';

const SPARRING_PARTNER = `${BUILTIN_PREFIX}random`;

export type TrialFields = ConditionFields & BotFields & { readonly bot: string };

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

/** Builds and starts one bot on this machine, and stores nothing. */
export async function startBot(ludus: Ludus, given: PlayedGame, fields: TrialFields) {
  const wanted = conditionsRequest(given, fields);
  const bot = await readWholeBot(ludus, given, fields.bot, fields);
  const referee =
    fields.referee === undefined ? undefined : await readWholeBot(ludus, given, fields.referee, {});
  const game = referee ? withRefereeBot(given, { ...referee.manifest, hash: referee.hash }) : given;
  const speaker = { ...speakerOf(game, bot.name, bot.manifest), pace: bot.pace };
  const conditions = resolveConditions(game, wanted, [speaker]);
  if (referee) await checkBot(ludus, conditions, referee);
  const buildOutput = await checkBot(ludus, conditions, bot);
  const arena = await arenaOf(ludus);
  for (const input of [game.givenCases, game.givenBook]) if (input) arena.admit(input);
  arena.warnOfRisk();
  warnOfGuessedOrder(ludus, [bot.given]);
  return { arena, conditions, bot, buildOutput, seed: fields.seed ?? STANDARD_SEED };
}

/** A bot that shows no dialect may have been sent lines that it cannot read. */
function describeDialect(game: GameFacts, manifest: Manifest, { options }: Conditions) {
  const played = dialectIn(game, options);
  if (manifest.dialect ?? speakerOf(game, '', manifest).dialect === undefined) return played;
  const others = dialectsOf(game.rules.options).filter((each) => each !== played);
  return (
    played &&
    `${played} (its files do not show which; for the other, --set ${DIALECT}=${others.join(' or ')})`
  );
}

/** Plays one match against `builtin:random`, or against itself in a game that has no built-in bots. */
export async function tryBot(ludus: Ludus, fields: TrialFields) {
  const game = await findPlayedGame(ludus, fields);
  const { arena, conditions, bot, buildOutput, seed } = await startBot(ludus, game, fields);
  const seat = canSit(bot.manifest, 0) ? 0 : 1;
  // A built-in bot may be unable to hear of an opening.
  const partner =
    (conditions.referee ?? conditions.refereeBot ?? conditions.openings)
      ? { name: 'its copy', hash: bot.hash, pace: bot.pace }
      : { name: SPARRING_PARTNER, hash: await arena.admitRandomBot(conditions) };
  const partners = new Array<typeof partner>(game.rules.seats.min - 1).fill(partner);
  const { match, replay } = await arena.playOne(conditions, seed, partners.toSpliced(seat, 0, bot));
  return {
    bot,
    buildOutput,
    side: sideName(game.rules, seat),
    dialect: describeDialect(game, bot.manifest, conditions),
    match: { ...match, turns: replay.turns.length },
    slowestMs:
      (replay.cpuMicros[seat] ?? []).reduce((most, each) => Math.max(most, each), 0) / 1000,
    fault: match.seats[seat]?.fault,
    strayTurn: match.seats[seat]?.strayTurn,
    gaveUpTurn: replay.faults.find((each) => each.seat === seat && each.gaveUp)?.turn,
    log: replay.logs.flatMap((entry) => (entry.seat === seat ? entry.text : [])).join(''),
  };
}

export type Advice =
  | { readonly action: AnyAction; readonly substitutedFor: string | undefined }
  | { readonly fault: Fault; readonly log: string }
  | Problem;

export interface ServedBot {
  readonly hash: string;
  readonly isBuiltin: boolean;
  readonly conditions: Conditions;
  readonly seed: number;
}

/** For the seat that never gets to move. */
const unheard = (protocol: Protocol): Protocol => ({
  ...protocol,
  converse: (place) => ({ ...protocol.converse(place), open: () => [], close: () => [] }),
});

/** Asks the bot for its move in a position. It starts afresh each time, as for a match. */
export function createConsultant(
  arena: Pick<Arena, 'withPlayer'>,
  serving: Serving,
  { hash, isBuiltin, conditions, seed }: ServedBot,
): (position: unknown) => Promise<Advice> {
  const matchAt = serving.createMatchBuilder(conditions.options, isBuiltin);

  return (position) =>
    arena.withPlayer(conditions, hash, async (player, careful): Promise<Advice> => {
      const match = matchAt(position, player.protocol);
      if ('problem' in match) return match;
      const { rules, protocol, seat, ply } = match;
      const plySeed = sampleSeed(seed, ply);
      const sitting = new Sitting(player);
      const ask = async (exchange: Exchange): Promise<Answer> => {
        const { text, reply } = exchange.message;
        const answer = await sitting.ask(exchange);
        const refusal = reply === 'none' ? undefined : serving.refusalIn(answer.reply);
        if (answer.fault || refusal === undefined) return answer;
        const message = excerpt(`refused "${text.trim()}": ${refusal}`);
        return { ...answer, fault: { kind: 'crash', message } };
      };

      player.sit(seat, plySeed, careful);
      const protocols = [0, 1].map((each) => (each === seat ? protocol : unheard(protocol)));
      const start = { ...startOf(conditions, plySeed, [player, player]), protocols };
      const { replay } = await gameReferee(rules).play(start, ask);
      await sitting.leave();

      const [fault] = replay.faults;
      if (fault) return { fault, log: replay.logs.map(({ text }) => text).join('') };
      const action = replay.turns[0]?.[seat] ?? null;
      if (action === null) throw new Error('the match ended before the bot was asked');
      return { action, substitutedFor: replay.substitutions[0]?.reason };
    });
}

/** A bot that gives its move in any position, for a game that has an HTTP API. */
export async function consultBot(ludus: Ludus, fields: TrialFields) {
  const game = await findGame(ludus, fields.game);
  const serving = ludus.games.latest.find((each) => each === game)?.serving;
  if (!serving) throw new Error(`${game.rules.name} has no HTTP API of its own`);
  if ((fields.openings ?? fields.book ?? fields.tc ?? fields.referee) !== undefined)
    throw new InputError(
      'a served bot is asked for one move at a time, so it has no openings or clock',
    );
  const { arena, conditions, bot, seed } = await startBot(ludus, game, fields);
  const { name, hash } = bot;
  const isBuiltin = game.builtinBots.some((each) => packBuiltin(game, each).hash === hash);
  const consult = createConsultant(arena, serving, { hash, isBuiltin, conditions, seed });
  return { name, serving, consult };
}
