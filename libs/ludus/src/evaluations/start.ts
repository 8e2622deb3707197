// run, compare, tune and judge: read the bots, check them if they play here, submit, and follow.

import {
  InputError,
  checkTunable,
  enforceQuota,
  type ConditionsRequest,
  type Evaluation,
  type EvaluationRequest,
  type LudusApi,
} from '@ludus/contracts';
import { resolveConditions, seatsAt, withBuiltins } from '@ludus/evaluations';
import path from 'node:path';
import { isLocal, readBotArguments, type GivenBot } from '../bots/given.ts';
import { enter, localSpeakers, warnOfGuessedOrder } from '../bots/register.ts';
import { conditionsInSets, conditionsRequest } from '../games/conditions.ts';
import { findGame, storeGame, type GivenGame } from '../games/games.ts';
import { botsBeside, gameFileAt } from '../games/paths.ts';
import { follow, type Conclusion } from '../playing/follow.ts';
import { withPlaying } from '../playing/playing.ts';
import {
  checkBySide,
  hypothesesIn,
  type CallOptions,
  type CompareFields,
  type JudgeFields,
  type RunFields,
  type StartFields,
  type TuneFields,
} from '../requests.ts';
import type { Workspace } from '../ludus.ts';
import { checkFeedbackFolder } from './feedback.ts';
import { Intake } from './intake.ts';

/** What every kind's request has. */
const commonRequest = ({ seed, fresh, maxTime }: Omit<StartFields, 'set'>) => ({
  seed,
  fresh,
  maxTimeMs: maxTime,
});

interface Launch {
  readonly game: GivenGame;
  readonly texts: readonly string[];
  /** The largest number of matches that was asked for. */
  readonly matches: number;
  /** Refuses bots that this kind has no use for, before any is built or sent to a server. */
  vet?(bots: readonly GivenBot[]): void;
  submit(
    api: LudusApi,
    request: ConditionsRequest & Pick<EvaluationRequest, 'seats' | 'seed' | 'fresh' | 'maxTimeMs'>,
    bots: EvaluationRequest['bots'],
  ): Promise<Evaluation>;
}

async function launch(
  workspace: Workspace,
  fields: StartFields & { seats?: number },
  call: CallOptions,
  start: Launch,
): Promise<Conclusion> {
  const { game } = start;
  const { seats } = fields;
  const { quotas } = workspace.settings;
  const wanted = conditionsRequest(game, fields);
  // The plan would refuse these too, but only after the bots are built. A server has quotas of its own.
  seatsAt({ allowed: game.rules.seats, wanted: seats }, 2);
  if (!workspace.server) {
    enforceQuota(quotas, 'bots', start.texts.length);
    enforceQuota(quotas, 'matches', start.matches);
  }
  const bots = await readBotArguments(game, start.texts, fields, quotas);
  start.vet?.(bots);
  const conditions = resolveConditions(game, wanted, localSpeakers(game, bots));

  return withPlaying(workspace, fields, call, async (playing) => {
    const { here, signal } = playing;
    here?.arena.warmUp();
    await here?.arena.checkLocalBots(conditions, bots, here.slots, signal);
    signal?.throwIfAborted();
    const request = { ...wanted, ...commonRequest(fields), seats };
    const evaluation = await enter(workspace, playing, { game, bots }, (api, entrants) =>
      start.submit(api, request, entrants),
    );
    return follow(playing, evaluation);
  });
}

/** A user's game has one built-in bot, so the bots beside it stand in for the rest. */
async function botsThatJoin(
  { server, notice }: Workspace,
  game: GivenGame,
  { game: text, bots }: RunFields,
) {
  const file = game.packed && bots.length < 2 ? gameFileAt(text) : undefined;
  if (file === undefined) return [];
  const isGiven = (bot: string) => bots.some((each) => path.resolve(each) === path.resolve(bot));
  const beside = botsBeside(file).filter((bot) => !isGiven(bot));
  if (beside.length === 0 || (await server?.getCaller())?.role !== 'member') return beside;
  // They would become this member's, and their names would be refused to the organiser and to every other member.
  notice(
    'The bots beside the game are left out. To play those that the server has, give their names',
  );
  return [];
}

export async function startRun(
  workspace: Workspace,
  fields: RunFields,
  call: CallOptions,
): Promise<Conclusion> {
  const { matches, seats } = fields;
  const game = await findGame(workspace, fields.game);
  const texts = withBuiltins(game, fields.bots, await botsThatJoin(workspace, game, fields));
  checkBySide(fields, seatsAt({ allowed: game.rules.seats, wanted: seats }, texts.length));
  return launch(workspace, fields, call, {
    game,
    texts,
    matches: matches ?? 0,
    submit: (api, request, bots) => api.submit({ ...request, bots, matches }),
  });
}

export async function startComparison(
  workspace: Workspace,
  fields: CompareFields,
  call: CallOptions,
): Promise<Conclusion> {
  const { against = [], maxMatches } = fields;
  const test = hypothesesIn(fields);
  const tested = [fields.candidate, fields.baseline].filter((text) => text !== undefined);
  return launch(workspace, fields, call, {
    game: await findGame(workspace, fields.game),
    texts: [...tested, ...against],
    matches: maxMatches ?? 0,
    submit(api, request, bots) {
      const [candidate = '', baseline] = bots.slice(0, tested.length);
      return api.compare({
        ...request,
        candidate,
        baseline,
        against: bots.slice(tested.length),
        test,
        maxMatches,
      });
    },
  });
}

export async function startTuning(
  workspace: Workspace,
  fields: TuneFields,
  call: CallOptions,
): Promise<Conclusion> {
  const { against = [], matches, maxMatches } = fields;
  const test = hypothesesIn(fields);
  return launch(workspace, fields, call, {
    game: await findGame(workspace, fields.game),
    texts: [fields.bot, ...against],
    matches: Math.max(matches ?? 0, maxMatches ?? 0),
    vet([bot]) {
      if (bot && isLocal(bot)) checkTunable(bot.name, bot.packed.manifest, against.length);
    },
    submit: (api, request, [bot = '', ...against]) =>
      api.tune({ ...request, bot, against, test, matches, maxMatches }),
  });
}

export async function startJudging(
  workspace: Workspace,
  fields: JudgeFields,
  call: CallOptions,
): Promise<Conclusion> {
  const { bots, each = [], need, feedback } = fields;
  const game = await findGame(workspace, fields.game);
  if (bots.length + each.length === 0) {
    throw new InputError(
      'there is nobody to judge: name bots before --against, or a folder or archive with --each',
    );
  }
  const { request, conditions } = conditionsInSets(game, fields);
  if (feedback !== undefined) checkFeedbackFolder(feedback);
  const intake = new Intake(workspace, game, fields);
  const opponents = await intake.readOpponents();

  return withPlaying(workspace, { ...fields, strict: true }, call, async (playing) => {
    const { api, here, signal } = playing;
    await here?.arena.checkLocalBots(conditions, opponents, here.slots, signal);
    await storeGame(api, game);
    const entrants = await intake.upload(playing, opponents);
    signal?.throwIfAborted();
    const evaluation = await api.judge({ ...request, ...commonRequest(fields), ...entrants, need });
    warnOfGuessedOrder(workspace, opponents);
    return follow(playing, evaluation);
  });
}
