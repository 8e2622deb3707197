import {
  InputError,
  type Conditions,
  type GoalChange,
  type LadderBot,
  type LudusApi,
} from '@ludus/contracts';
import { refuseMisfits, resolveConditions, seatsAt } from '@ludus/evaluations';
import { knowGame } from '@ludus/programs';
import { setTimeout as sleep } from 'node:timers/promises';
import { readBotArguments, type GivenBot } from './bots/arguments.ts';
import { localSpeakers, warnOfGuessedOrder } from '../../../services/cli/src/bot-lookup.ts';
import { conditionsRequest } from './games/conditions.ts';
import { EXIT } from '../../../services/cli/src/exit-status.ts';
import type { BotFlags, ConditionFlags, PlaceFlags } from '../../../services/cli/src/flags.ts';
import { commandLine } from '../../../services/cli/src/hints.ts';
import { checkLocalBots } from './evaluations/start.ts';
import { withArena } from './playing/local-arena.ts';
import { requireGame } from './games/games.ts';
import { adviseOnName, register } from './bots/register.ts';
import { readSettings, type Settings } from './settings.ts';
import { asLine, print, printJson, tell } from '../../../services/cli/src/terminal.ts';
import { StepBar } from '../../../services/cli/src/views/step-bar.ts';
import { withWorkspace, type Workspace } from './workspace.ts';
import { fetchLadder, parseLadderName } from '../../../services/cli/src/ladder/place.ts';

const POLL_MS = 200;

interface CreateFlags extends PlaceFlags, BotFlags, ConditionFlags, GoalChange {
  readonly seats?: number;
}

/** A server's workers build a bot after it has joined. Here it can be refused before anything is stored. */
async function refuseBroken(
  { api, local }: Workspace,
  settings: Settings,
  conditions: Conditions,
  bots: readonly GivenBot[],
): Promise<void> {
  if (!local || bots.length === 0) return;
  await withArena(api, settings, (arena) => checkLocalBots(arena, conditions, bots, settings.jobs));
}

async function untilBuilt(api: LudusApi, name: string, joined: readonly LadderBot[]) {
  const bar = new StepBar('bots built', joined.length);
  try {
    for (let bots = joined; ;) {
      const building = bots.filter(({ activity }) => activity === 'building').length;
      if (building === 0) return bots;
      bar.update(bots.length - building);
      await sleep(POLL_MS);
      const now = new Map((await api.ladders.get(name)).bots.map((each) => [each.bot, each]));
      bots = bots.map((each) => now.get(each.bot) ?? each);
    }
  } finally {
    bar.stop();
  }
}

function describeJoining({ bot, membership, reason, problem }: LadderBot, local: boolean) {
  if (problem !== null) return `${asLine(`${bot} is ${reason}`)}\n${problem}`;
  const waits = membership === 'joining' && !local;
  return asLine(`${bot} has joined${waits ? `, and waits to be built: ${reason}` : ''}`);
}

function reportJoining(
  name: string,
  bots: readonly LadderBot[],
  local: boolean,
  flags: PlaceFlags,
) {
  if (!flags.json) for (const bot of bots) print(describeJoining(bot, local));
  if (local) tell(`To play: ${commandLine(flags, 'ladder', 'play', name)}`);
  if (bots.some(({ membership }) => membership === 'aside')) process.exitCode = EXIT.badInput;
}

export async function create(
  given: string,
  gameName: string,
  texts: readonly string[],
  flags: CreateFlags,
): Promise<void> {
  const name = parseLadderName(given);
  const settings = readSettings(flags);
  const game = requireGame(gameName);
  const wanted = conditionsRequest(gameName, flags);
  const { seats, seed, precision, budget } = flags;
  seatsAt({ allowed: game.rules.seats, wanted: seats }, 2);
  const bots = await readBotArguments(game, texts, flags, settings.quotas);
  const conditions = resolveConditions(game, wanted, localSpeakers(game, bots));

  await withWorkspace(settings, 'write', async (workspace) => {
    const { api, local } = workspace;
    // Before the bots are registered.
    if (await api.ladders.get(name).catch(() => undefined))
      throw new InputError(`there is a ladder "${name}" already`);
    await refuseBroken(workspace, settings, conditions, bots);
    const request = { ...wanted, name, seats, seed, precision, budget };
    const ladder = await api.ladders.create({ ...request, bots: await register(api, game, bots) });
    warnOfGuessedOrder(bots);
    const joined = local ? ladder.bots : await untilBuilt(api, name, ladder.bots);
    if (flags.json) printJson({ ...ladder, bots: joined });
    else print(`Created the ${ladder.game} ladder ${name}`);
    reportJoining(name, joined, local !== undefined, flags);
  });
}

export async function join(
  given: string,
  texts: readonly string[],
  flags: PlaceFlags & BotFlags,
): Promise<void> {
  const settings = readSettings(flags);
  const { name, conditions } = await fetchLadder(given, flags);
  await withWorkspace(settings, 'write', async (workspace) => {
    const { api, local } = workspace;
    const { game: gameName, gameHash } = conditions;
    const game = requireGame(
      gameHash ? knowGame(await api.findGame(`${gameName}@${gameHash}`)) : gameName,
    );
    const bots = await readBotArguments(game, texts, flags, settings.quotas);
    refuseMisfits(game, conditions, localSpeakers(game, bots));
    await refuseBroken(workspace, settings, conditions, bots);
    const answer = await api.ladders
      .join(name, { bots: await register(api, game, bots), updateBotOf: flags.updateBotOf })
      .catch(adviseOnName('BOT'));
    warnOfGuessedOrder(bots);
    const joined = local ? answer.bots : await untilBuilt(api, name, answer.bots);
    if (flags.json) printJson({ bots: joined });
    reportJoining(name, joined, local !== undefined, flags);
  });
}
