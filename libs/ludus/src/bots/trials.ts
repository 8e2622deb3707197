// One bot, built and tried on this machine.

import {
  BUILTIN_PREFIX,
  STANDARD_SEED,
  canSit,
  sideName,
  type Conditions,
  type Manifest,
} from '@ludus/contracts';
import { dialectIn, resolveConditions, speakerOf, withRefereeBot } from '@ludus/evaluations';
import type { GameFacts } from '@ludus/games';
import { DIALECT, dialectsOf } from '@ludus/match';
import { conditionsRequest } from '../games/conditions.ts';
import { findPlayedGame, type PlayedGame } from '../games/inputs.ts';
import type { Ludus } from '../ludus.ts';
import { arenaOf } from '../playing/local-arena.ts';
import type { BotFields, ConditionFields } from '../requests.ts';
import { checkBot, readWholeBot, warnOfGuessedOrder } from './given.ts';

const SPARRING_PARTNER = `${BUILTIN_PREFIX}random`;

export type TrialFields = ConditionFields & BotFields & { readonly bot: string };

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
