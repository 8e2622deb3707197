import {
  InputError,
  type GoalChange,
  type Ladder,
  type LadderBot,
  type WantedSeats,
} from '@ludus/contracts';
import { refuseMisfits, resolveConditions, seatRangeAt } from '@ludus/evaluations';
import { setTimeout as sleep } from 'node:timers/promises';
import { adviseOnName, enter, localSpeakers, readBots, readLineup } from './bots/given.ts';
import { conditionsRequest } from './games/conditions.ts';
import { recallFacts } from './games/games.ts';
import { findPlayedGame } from './games/inputs.ts';
import type { Ludus } from './ludus.ts';
import { POLL_MS, preparePlay, whilePlaying } from './playing/follow.ts';
import type { BotFields, ConditionFields } from './requests.ts';

type JoinFields = BotFields & { readonly ladder: string; readonly bots: string[] };

/** A server's workers build a bot after it has joined. */
async function untilBuilt({ server, options }: Ludus, name: string, joined: LadderBot[]) {
  for (let bots = joined; ;) {
    const building = bots.filter(({ activity }) => activity === 'building').length;
    if (!server || building === 0) return bots;
    options.onProgress?.({ stage: 'building', done: bots.length - building, total: bots.length });
    await sleep(POLL_MS);
    const now = new Map((await server.ladders.get(name)).bots.map((each) => [each.bot, each]));
    bots = bots.map((each) => now.get(each.bot) ?? each);
  }
}

export async function createLadder(
  ludus: Ludus,
  fields: JoinFields & ConditionFields & GoalChange & { seats?: WantedSeats },
): Promise<Ladder> {
  const { ladder: name, seats, seed, precision, budget } = fields;
  const game = await findPlayedGame(ludus, fields);
  const wanted = conditionsRequest(game, fields);
  seatRangeAt(game.rules.seats, seats);
  const lineup = await readLineup(ludus, game, fields.bots, fields);
  const conditions = resolveConditions(game, wanted, localSpeakers(game, lineup.bots));
  const { ladders } = await ludus.api('write');
  // Before the bots are built, or sent to a server.
  if (await ladders.get(name).catch(() => undefined))
    throw new InputError(`there is a ladder "${name}" already`);
  const ladder = await enter(ludus, { ...lineup, conditions }, (api, bots, referee) =>
    api.ladders.create({ ...wanted, referee, name, seats, seed, precision, budget, bots }),
  );
  const built = await untilBuilt(ludus, name, ladder.bots);
  // A referee that does not build pauses it.
  const { status, problem } = await ladders.get(name);
  return { ...ladder, ...(problem !== undefined && { status, problem }), bots: built };
}

export async function joinLadder(ludus: Ludus, fields: JoinFields): Promise<LadderBot[]> {
  const { ladder: name, updateBotOf } = fields;
  const { conditions } = await (await ludus.api('change')).ladders.get(name);
  const game = await recallFacts(ludus, conditions);
  const bots = await readBots(ludus, game, fields.bots, fields);
  refuseMisfits(game, conditions, localSpeakers(game, bots));
  const joined = await enter(ludus, { game, conditions, bots }, (api, bots) =>
    api.ladders.join(name, { bots, updateBotOf }).catch(adviseOnName('BOT')),
  );
  return untilBuilt(ludus, name, joined.bots);
}

/** Until the ladder stops, the time is up, or the call is aborted. */
export async function playLadder(ludus: Ludus, given: string, { precision, budget }: GoalChange) {
  const { signal, onProgress } = ludus.options;
  // First, so that no store is created for a ladder that does not exist.
  const { name } = await (await ludus.api()).ladders.get(given);
  const { api, arena } = await preparePlay(ludus);
  const { evaluation, matches, bots } = await api.ladders.resume(name, { precision, budget });
  const stranded = bots.find(({ activity }) => activity === 'no-worker');
  if (stranded && !arena) ludus.warn(`${stranded.reason}; waiting for one ("ludus worker")`);
  await whilePlaying(ludus, evaluation, async () => {
    onProgress?.({ stage: 'starting', evaluation, done: 0 });
    while (!signal?.aborted && !ludus.timeIsUp && !arena?.starvation) {
      await sleep(POLL_MS);
      ludus.failure.signal.throwIfAborted();
      const { status, played } = await api.getProgress(evaluation);
      onProgress?.({ stage: 'playing', evaluation, done: played - matches });
      if (status !== 'running') break;
    }
    // Unless it rests, this pauses it. A server's ladder is everyone's, so it plays on.
    if (arena) await api.cancel(evaluation);
    if (arena?.starvation) throw arena.starvation;
  });
  return api.ladders.get(name);
}
