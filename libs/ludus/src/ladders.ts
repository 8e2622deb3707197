import {
  ContestTerms,
  InputError,
  isCurrentBot,
  parseInput,
  whyClosed,
  type GoalChange,
  type Ladder,
  type LadderBot,
  type WantedSeats,
} from '@ludus/contracts';
import { refuseMisfits, resolveConditions, seatRangeAt } from '@ludus/evaluations';
import { setTimeout as sleep } from 'node:timers/promises';
import { localSpeakers, readBots, readLineup } from './bots/given.ts';
import { adviseOnName, enter } from './bots/registration.ts';
import { resume } from './evaluations/start.ts';
import { storeCases, withCases } from './games/cases.ts';
import { conditionsRequest } from './games/conditions.ts';
import { recallFacts } from './games/games.ts';
import { findPlayedGame } from './games/inputs.ts';
import type { Ludus } from './ludus.ts';
import { readOptionFile } from './option-file.ts';
import { POLL_MS, follow, preparePlay, whilePlaying, type Conclusion } from './playing/follow.ts';
import type { BotFields, ConditionFields } from './requests.ts';
import { asLine } from './text.ts';

type JoinFields = BotFields & { readonly ladder: string; readonly bots: string[] };

/** `rules` is the path of a file. A term that is `false` is taken away. */
export interface ContestFields {
  readonly deadline?: string | false;
  readonly entries?: number | false;
  readonly practice?: boolean;
  readonly rules?: string | false;
}

function readRules(file: string): string {
  const read = readOptionFile(file);
  if ('problem' in read) throw new InputError(`${file}: ${read.problem}`);
  return read.text;
}

function termsIn({ deadline, entries, practice, rules }: ContestFields): ContestTerms {
  const orNull = <Term>(term: Term | false) => (term === false ? null : term);
  const terms = { deadline: orNull(deadline), entries: orNull(entries), practice };
  const page = typeof rules === 'string' ? readRules(rules) : orNull(rules);
  return parseInput(ContestTerms, { ...terms, rules: page }, 'the contest');
}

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
  fields: JoinFields & ConditionFields & GoalChange & ContestFields & { seats?: WantedSeats },
): Promise<Ladder> {
  const { ladder: name, seats, seed, precision, budget } = fields;
  const terms = termsIn(fields);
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
    api.ladders.create({
      ...wanted,
      ...terms,
      referee,
      name,
      seats,
      seed,
      precision,
      budget,
      bots,
    }),
  );
  const built = await untilBuilt(ludus, name, ladder.bots);
  // A referee that does not build pauses it.
  const { status, problem } = await ladders.get(name);
  return { ...ladder, ...(problem !== undefined && { status, problem }), bots: built };
}

export async function editLadder(ludus: Ludus, name: string, fields: ContestFields) {
  const terms = termsIn(fields);
  if (Object.values<unknown>(terms).every((term) => term === undefined))
    throw new InputError('say what to change: --deadline, --entries, --practice or --rules');
  return (await ludus.api('change')).ladders.edit(name, terms);
}

export async function joinLadder(
  ludus: Ludus,
  fields: JoinFields & { late?: boolean },
): Promise<LadderBot[]> {
  const { ladder: name, updateBotOf, late } = fields;
  const ladder = await (await ludus.api('change')).ladders.get(name);
  // Before the bots are built, or sent to a server.
  const closed = !late && whyClosed(ladder.name, ladder);
  if (closed) throw new InputError(closed, 'conflict');
  const { conditions } = ladder;
  const game = await recallFacts(ludus, conditions);
  const bots = await readBots(ludus, game, fields.bots, fields);
  refuseMisfits(game, conditions, localSpeakers(game, bots));
  const joined = await enter(ludus, { game, conditions, bots }, (api, bots) =>
    api.ladders.join(name, { bots, updateBotOf, late }).catch(adviseOnName('BOT')),
  );
  return untilBuilt(ludus, name, joined.bots);
}

/** Until the ladder stops or `isEnough`, the time is up, or the call is aborted. */
export async function playLadder(
  ludus: Ludus,
  given: string,
  { precision, budget }: GoalChange,
  isEnough?: () => Promise<boolean>,
) {
  const { signal, onProgress } = ludus.options;
  // First, so that no store is created for a ladder that does not exist.
  const { name } = await (await ludus.api()).ladders.get(given);
  const { api, arena } = await preparePlay(ludus);
  const { evaluation, matches, bots } = await api.ladders.resume(name, { precision, budget });
  const stranded = bots.find(({ activity }) => activity === 'no-worker');
  if (stranded && !arena) ludus.warn(`${stranded.reason}; waiting for one ("ludus worker")`);
  await whilePlaying(ludus, evaluation, async (worker) => {
    onProgress?.({ stage: 'starting', evaluation, done: 0 });
    while (!signal?.aborted && !ludus.timeIsUp && !worker?.starvation) {
      await sleep(POLL_MS);
      ludus.failure.signal.throwIfAborted();
      const { status, played } = await api.getProgress(evaluation);
      onProgress?.({ stage: 'playing', evaluation, done: played - matches });
      if (status !== 'running' || (await isEnough?.())) break;
    }
    // Unless it rests, this pauses it. A server's ladder is everyone's, so it plays on.
    if (arena) await api.cancel(evaluation);
    if (worker?.starvation) throw worker.starvation;
  });
  return api.ladders.get(name);
}

const isBuilt = ({ bots }: Ladder) => bots.every(({ membership }) => membership !== 'joining');

/** Asked again, it carries on with the final that there is, or shows it. */
export async function playFinal(
  ludus: Ludus,
  fields: { ladder: string; matches?: number; cases?: string; maxTime?: number },
): Promise<Conclusion> {
  const { matches, maxTime: maxTimeMs } = fields;
  // First, so that no store is created for a ladder that does not exist.
  const ladder = await (await ludus.api()).ladders.get(fields.ladder);
  const { name, final, closed, conditions } = ladder;
  const { api } = await preparePlay(ludus);
  if (final !== undefined && (matches ?? fields.cases) === undefined)
    return resume(ludus, await api.getEvaluation(final));

  const game = withCases(await recallFacts(ludus, conditions), fields);
  await storeCases(api, game);
  // An entry that came in time counts, however late it is built.
  if (closed && !isBuilt(ladder)) {
    if (ludus.server) await untilBuilt(ludus, name, ladder.bots);
    else await playLadder(ludus, name, {}, async () => isBuilt(await api.ladders.get(name)));
  }
  const started = await api.submitFinal(name, { matches, maxTimeMs, cases: game.givenCases?.hash });
  const { bots } = await api.ladders.get(name);
  for (const bot of bots.filter((each) => each.membership === 'aside' && isCurrentBot(each, bots)))
    ludus.warn(asLine(`${bot.bot} is left out, as it was ${bot.reason}`));
  return follow(ludus, started);
}
