import {
  InputError,
  type Conditions,
  type GoalChange,
  type Ladder,
  type LadderBot,
} from '@ludus/contracts';
import { refuseMisfits, resolveConditions, seatsAt } from '@ludus/evaluations';
import { setTimeout as sleep } from 'node:timers/promises';
import { readBotArguments, type GivenBot } from './bots/given.ts';
import { adviseOnName, enter, localSpeakers } from './bots/register.ts';
import { conditionsRequest } from './games/conditions.ts';
import { findGame, recallFacts } from './games/games.ts';
import { POLL_MS } from './playing/follow.ts';
import { withArena } from './playing/local-arena.ts';
import { withPlaying, type Playing } from './playing/playing.ts';
import type { BotFields, CallOptions, ConditionFields, PlayFields } from './requests.ts';
import type { Workspace } from './ludus.ts';

type JoinFields = BotFields & { readonly ladder: string; readonly bots: string[] };

/** A server's workers build a bot after it has joined. Here it can be refused before anything is stored. */
async function refuseBroken(
  workspace: Workspace,
  conditions: Conditions,
  bots: readonly GivenBot[],
): Promise<void> {
  if (workspace.server || bots.length === 0) return;
  const { jobs } = workspace.settings;
  await withArena(workspace, {}, (arena) => arena.checkLocalBots(conditions, bots, jobs));
}

async function untilBuilt(
  { server }: Workspace,
  name: string,
  joined: LadderBot[],
  { onProgress }: CallOptions,
) {
  for (let bots = joined; ;) {
    const building = bots.filter(({ activity }) => activity === 'building').length;
    if (!server || building === 0) return bots;
    onProgress?.({ stage: 'building', done: bots.length - building, total: bots.length });
    await sleep(POLL_MS);
    const now = new Map((await server.ladders.get(name)).bots.map((each) => [each.bot, each]));
    bots = bots.map((each) => now.get(each.bot) ?? each);
  }
}

export async function createLadder(
  workspace: Workspace,
  fields: JoinFields & ConditionFields & GoalChange & { seats?: number },
  call: CallOptions,
): Promise<Ladder> {
  const { ladder: name, seats, seed, precision, budget } = fields;
  const game = await findGame(workspace, fields.game);
  const wanted = conditionsRequest(game, fields);
  seatsAt({ allowed: game.rules.seats, wanted: seats }, 2);
  const bots = await readBotArguments(game, fields.bots, fields, workspace.settings.quotas);
  const conditions = resolveConditions(game, wanted, localSpeakers(game, bots));
  const session = await workspace.open('write');
  // Before the bots are built, or sent to a server.
  if (await session.api.ladders.get(name).catch(() => undefined))
    throw new InputError(`there is a ladder "${name}" already`);
  await refuseBroken(workspace, conditions, bots);
  const ladder = await enter(workspace, session, { game, bots }, (api, bots) =>
    api.ladders.create({ ...wanted, name, seats, seed, precision, budget, bots }),
  );
  return { ...ladder, bots: await untilBuilt(workspace, name, ladder.bots, call) };
}

export async function joinLadder(
  workspace: Workspace,
  fields: JoinFields,
  call: CallOptions,
): Promise<LadderBot[]> {
  const { ladder: name, updateBotOf } = fields;
  const session = await workspace.open('change');
  const { conditions } = await session.api.ladders.get(name);
  const game = await recallFacts(workspace, conditions);
  const bots = await readBotArguments(game, fields.bots, fields, workspace.settings.quotas);
  refuseMisfits(game, conditions, localSpeakers(game, bots));
  await refuseBroken(workspace, conditions, bots);
  const joined = await enter(workspace, session, { game, bots }, (api, bots) =>
    api.ladders.join(name, { bots, updateBotOf }).catch(adviseOnName('BOT')),
  );
  return untilBuilt(workspace, name, joined.bots, call);
}

/** Until the ladder stops, the time is up, or the call is aborted. */
async function watch(
  { api, here, signal, onProgress, timeIsUp }: Playing,
  { evaluation, matches }: Ladder,
) {
  onProgress?.({ stage: 'starting', evaluation, done: 0 });
  while (!signal?.aborted && !timeIsUp()) {
    await sleep(POLL_MS);
    here?.failure.throwIfAborted();
    const { status, played } = await api.getProgress(evaluation);
    onProgress?.({ stage: 'playing', evaluation, done: played - matches });
    if (status !== 'running') break;
  }
  // Unless it rests, this pauses it. A server's ladder is everyone's, so it plays on.
  if (here) await api.cancel(evaluation);
}

export async function playLadder(
  workspace: Workspace,
  { ladder, precision, budget, ...fields }: PlayFields & GoalChange & { ladder: string },
  call: CallOptions,
): Promise<Ladder> {
  // First, so that no store is created for a ladder that does not exist.
  const { name } = await (await workspace.api()).ladders.get(ladder);
  return withPlaying(workspace, fields, call, async (playing) => {
    const { api, here } = playing;
    const start = await api.ladders.resume(name, { precision, budget });
    const stranded = start.bots.find(({ activity }) => activity === 'no-worker');
    if (stranded && !here) workspace.warn(`${stranded.reason}; waiting for one ("ludus worker")`);
    here?.arena.warnOfRisk();
    await (here?.drive(start.evaluation, () => watch(playing, start)) ?? watch(playing, start));
    return api.ladders.get(name);
  });
}
