// All that plays an evaluation: read the bots, check them if they play here, submit, and follow.

import {
  DEFAULT_PASS_MARK,
  InputError,
  checkTunable,
  enforceQuota,
  whyUnrepeatable,
  type Evaluation,
  type EvaluationRequest,
  type LudusApi,
  type VoidRequest,
  type WantedSeats,
} from '@ludus/contracts';
import {
  checkTestFor,
  resolveConditions,
  resolveNeed,
  seatRangeAt,
  withBuiltins,
} from '@ludus/evaluations';
import { isForOne } from '@ludus/games';
import path from 'node:path';
import {
  checkLocalBots,
  isLocal,
  localSpeakers,
  readLineup,
  warnOfGuessedOrder,
  type Lineup,
} from '../bots/given.ts';
import { enter, register } from '../bots/registration.ts';
import { splitName } from '../bots/sources.ts';
import { conditionsInSets, conditionsRequest } from '../games/conditions.ts';
import { botsBeside, gameFileAt, type GivenGame } from '../games/games.ts';
import { findPlayedGame, storeInputs } from '../games/inputs.ts';
import type { Ludus } from '../ludus.ts';
import { follow, preparePlay, type Conclusion } from '../playing/follow.ts';
import { arenaOf } from '../playing/local-arena.ts';
import {
  checkBySide,
  hypothesesIn,
  type CompareFields,
  type JudgeFields,
  type RunFields,
  type StartFields,
  type TuneFields,
} from '../requests.ts';
import { checkFeedbackFolder } from './feedback.ts';
import { Intake } from './intake.ts';
import { givenOrLatest } from './reports.ts';

type LaunchFields<Seats> = StartFields & { seats?: Seats; matches?: number; maxMatches?: number };

/** The plan would refuse the same, but only after the bots are built. */
export function checkRequest(ludus: Ludus, fields: LaunchFields<WantedSeats>, lineup: Lineup) {
  const { game, bots } = lineup;
  const { seats, matches = 0, maxMatches = 0 } = fields;
  const wanted = conditionsRequest(game, fields);
  seatRangeAt(game.rules.seats, seats);
  // A server has quotas of its own.
  if (!ludus.server) {
    enforceQuota(ludus.settings.quotas, 'bots', bots.length);
    enforceQuota(ludus.settings.quotas, 'matches', Math.max(matches, maxMatches));
  }
  return { wanted, conditions: resolveConditions(game, wanted, localSpeakers(game, bots)) };
}

/** `submit` is handed what the requests of every kind have. */
async function launch<Seats extends WantedSeats>(
  ludus: Ludus,
  fields: LaunchFields<Seats>,
  lineup: Lineup,
  submit: (
    api: LudusApi,
    common: Omit<EvaluationRequest, 'bots' | 'matches' | 'seats'> & { seats: Seats | undefined },
    entrants: EvaluationRequest['bots'],
  ) => Promise<Evaluation>,
): Promise<Conclusion> {
  const { seats, seed, fresh, maxTime: maxTimeMs } = fields;
  const { wanted, conditions } = checkRequest(ludus, fields, lineup);
  (await preparePlay(ludus)).arena?.warmUp();
  const evaluation = await enter(ludus, { ...lineup, conditions }, (api, entrants, referee) =>
    submit(api, { ...wanted, referee, seats, seed, fresh, maxTimeMs }, entrants),
  );
  return follow(ludus, evaluation);
}

/** A user's game has one built-in bot, so the bots beside it stand in for the rest. */
async function botsThatJoin(ludus: Ludus, game: GivenGame, { game: text, bots }: RunFields) {
  const file = game.packed && bots.length < 2 ? gameFileAt(text) : undefined;
  if (file === undefined) return [];
  const isGiven = (bot: string) => bots.some((each) => path.resolve(each) === path.resolve(bot));
  const beside = botsBeside(file).filter((bot) => !isGiven(bot));
  if (beside.length === 0 || (await ludus.server?.getCaller())?.role !== 'member') return beside;
  // They would become this member's, and their names would be refused to the organiser and to every other member.
  ludus.notice(
    'The bots beside the game are left out. To play those that the server has, give their names',
  );
  return [];
}

export async function run(ludus: Ludus, fields: RunFields): Promise<Conclusion> {
  const { matches, seats } = fields;
  const game = await findPlayedGame(ludus, fields);
  // A built-in bot that is given under another name does not join in again.
  const given = fields.bots.map((text) => ({ bot: splitName(text).text, text }));
  const all = withBuiltins(game, given, await botsThatJoin(ludus, game, fields));
  const texts = all.map((bot) => (typeof bot === 'string' ? bot : bot.text));
  checkBySide(fields, seatRangeAt(game.rules.seats, seats, texts.length).max);
  const lineup = await readLineup(ludus, game, texts, fields, { noted: fields.bots.length });
  return launch(ludus, fields, lineup, (api, common, entrants) =>
    api.submit({ ...common, bots: entrants, matches }),
  );
}

/** The candidate, any baseline, and then the opponents. */
export async function readCompared(ludus: Ludus, fields: CompareFields): Promise<Lineup> {
  const game = await findPlayedGame(ludus, fields);
  checkTestFor(game, { ...fields, test: hypothesesIn(fields) });
  const { candidate, baseline = [], against = [] } = fields;
  return readLineup(ludus, game, [candidate, baseline, against].flat(), fields, { noted: 1 });
}

export function playCompared(ludus: Ludus, fields: CompareFields, lineup: Lineup) {
  const { maxMatches } = fields;
  const test = hypothesesIn(fields);
  return launch(ludus, fields, lineup, (api, common, against) => {
    const [candidate = '', baseline] = against.splice(0, fields.baseline === undefined ? 1 : 2);
    return api.compare({ ...common, candidate, baseline, against, test, maxMatches });
  });
}

export async function compare(ludus: Ludus, fields: CompareFields): Promise<Conclusion> {
  return playCompared(ludus, fields, await readCompared(ludus, fields));
}

export async function tune(ludus: Ludus, fields: TuneFields): Promise<Conclusion> {
  const { matches, maxMatches } = fields;
  const game = await findPlayedGame(ludus, fields);
  const test = hypothesesIn(fields);
  checkTestFor(game, { ...fields, test });
  const lineup = await readLineup(ludus, game, [fields.bot, ...(fields.against ?? [])], fields, {
    noted: 1,
  });
  const [tuned, ...others] = lineup.bots;
  if (tuned && isLocal(tuned)) checkTunable(tuned.name, tuned.packed.manifest, others.length);
  return launch(ludus, fields, lineup, (api, common, [bot = '', ...against]) =>
    api.tune({ ...common, bot, against, test, matches, maxMatches }),
  );
}

export async function judge(ludus: Ludus, fields: JudgeFields): Promise<Conclusion> {
  const { bots, each = [], against = [], needScore, matches, seats } = fields;
  const { feedback, seed, fresh, maxTime: maxTimeMs } = fields;
  const game = await findPlayedGame(ludus, fields);
  if (bots.length + each.length === 0) {
    throw new InputError(
      'there is nobody to judge: name bots before --against, or a folder or archive with --each',
    );
  }
  const mark = {
    need: fields.need ?? (isForOne(game) ? undefined : DEFAULT_PASS_MARK),
    needScore,
    matches,
  };
  resolveNeed(game, { ...mark, against });
  seatRangeAt(game.rules.seats, seats);
  const { request, conditions } = conditionsInSets(game, fields);
  if (feedback !== undefined) checkFeedbackFolder(feedback);
  const intake = new Intake(ludus, game, fields);
  const { bots: opponents, referee } = await intake.readOpponents();
  const { api } = await preparePlay(ludus, 'judge');
  await checkLocalBots(ludus, conditions, opponents.concat(referee ?? []));
  await storeInputs(api, game);
  const [named] = referee ? await register(await ludus.open(), game, [referee]) : [];
  const entrants = await intake.upload(opponents);
  ludus.options.signal?.throwIfAborted();
  const evaluation = await api.judge({
    ...request,
    ...entrants,
    referee: named?.bot,
    ...mark,
    seats,
    seed,
    fresh,
    maxTimeMs,
  });
  warnOfGuessedOrder(ludus, opponents);
  return follow(ludus, evaluation);
}

export async function resume(ludus: Ludus, { id, spec, planned }: Evaluation): Promise<Conclusion> {
  const { api } = await preparePlay(ludus, spec.kind);
  const resumed = await api.resume(id, { maxTimeMs: ludus.options.maxTime });
  const gone = whyUnrepeatable(resumed.spec.entrants);
  if (gone && resumed.planned < planned) ludus.warn(`some matches are left out: ${gone}`);
  return follow(ludus, resumed);
}

/** With no server, it also plays the voided matches again, since nobody else would. */
export async function voidWorker(ludus: Ludus, worker: string, wanted: VoidRequest) {
  const { evaluation: given, since, until } = wanted;
  const { workers } = await ludus.api('change');
  const evaluation = given === undefined ? undefined : await givenOrLatest(ludus, given);
  const voiding = await workers.void(worker.trim(), { evaluation, since, until });
  if (ludus.server || voiding.matches === 0) return voiding;

  const api = await ludus.api('play');
  const voided = await Promise.all(voiding.evaluations.map(({ id }) => api.getEvaluation(id)));
  await arenaOf(ludus, ...voided.map(({ spec }) => spec.kind));
  for (const entry of voiding.evaluations) {
    const start = await api.getEvaluation(entry.id);
    if (start.status !== 'running' || ludus.options.signal?.aborted) continue;
    await follow(ludus, start);
    entry.status = (await api.getProgress(entry.id)).status;
  }
  return voiding;
}
