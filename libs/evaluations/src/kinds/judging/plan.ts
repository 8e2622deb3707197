import {
  InputError,
  enforceQuota,
  rotationsIn,
  tellApart,
  type Entrant,
  type JudgeRequest,
  type JudgeSpec,
} from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import type { BotRegistry } from '../../bots/registry.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { dialectIn, whyMisfit, withDialect } from '../../games/dialects.ts';
import type { Plan, Planner } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { seatsAt, tableOf } from '../tables.ts';
import { resolveNeed } from './pass-mark.ts';

/** Few enough for progress to show and an interruption to cost little, and enough to fill the cores. */
const BOTS_PER_CHECK = 12;
/** Each is a cell in the table of verdicts. */
const MAX_SERIES = 100_000;

type Submission = JudgeRequest['bots'][number];
const isUnread = (bot: Submission): bot is Extract<Submission, { problem: string }> =>
  typeof bot !== 'string' && 'problem' in bot;

const setsOf = ({ sets }: JudgeRequest) => sets ?? [{ label: '', options: {} }];

/** The opponents decide the dialect if they show one, so that no submission can change it for the rest. */
function resolveSets(
  game: GameFacts,
  request: JudgeRequest,
  opponents: readonly Entrant[],
  submitted: readonly Entrant[],
): JudgeSpec['sets'] {
  const sets = setsOf(request);
  if (new Set(sets.map(({ label }) => label)).size < sets.length)
    throw new InputError('each set of options needs a label of its own');
  const resolved = sets.map(({ label, options: own }) => {
    const given = { ...request.options, ...own };
    const options = withDialect(
      game,
      withDialect(game, given, opponents),
      [...opponents, ...submitted],
      'choose one with --set dialect=NAME, which fails the submissions of the other',
    );
    return { label, options: resolveConditions(game, { ...request, options }, opponents).options };
  });
  if (new Set(resolved.map(({ options }) => dialectIn(game, options))).size > 1)
    throw new InputError('a judging has one dialect, so every set of options needs the same');
  return resolved;
}

/** Where names clash, an opponent gives way, as marks are filed under a submission's name. */
async function resolveNames(
  game: GameFacts,
  { bots, against = [] }: JudgeRequest,
  registry: BotRegistry,
) {
  const opponents = await registry.resolveEntrants(game, against);
  const read = bots.flatMap((bot) => (isUnread(bot) ? [] : [bot]));
  const uploaded = await registry.resolveEntrants(game, read, true);
  const waiting = [...uploaded];
  const submitted = bots.flatMap<{ name: string }>((bot) =>
    isUnread(bot) ? { name: bot.name } : waiting.splice(0, 1),
  );
  const names = tellApart([
    ...submitted.map(({ name }) => [name] as const),
    ...opponents.map(({ name }) => [name, `${name} (opponent)`] as const),
  ]);
  [...submitted, ...opponents].forEach((bot, index) => (bot.name = names[index] ?? bot.name));
  return { submissions: names.slice(0, bots.length), opponents, uploaded };
}

export async function planJudging(
  request: JudgeRequest,
  { game, bots: registry, cases, quotas, member }: Planner,
): Promise<Plan<JudgeSpec>> {
  const { bots, against = [], seed, fresh } = request;
  const need = resolveNeed(game, { ...request, against });
  const seats = seatsAt(game.rules.seats, request.seats);
  const series = bots.length * Math.max(1, against.length) * setsOf(request).length;
  enforceQuota(quotas, 'bots', bots.length + against.length);
  enforceQuota(quotas, 'matches', series * need.games);
  if (series > MAX_SERIES) {
    throw new InputError(
      `a judging may have at most ${MAX_SERIES.toLocaleString('en')} combinations of bot, opponent and set of options`,
      'too-large',
    );
  }

  const {
    submissions,
    uploaded,
    opponents: standard,
  } = await resolveNames(game, request, registry);
  const sets = resolveSets(game, request, standard, uploaded);
  const conditions = {
    ...resolveConditions(game, { ...request, options: sets[0]?.options }, standard),
    options: sets[0]?.options ?? {},
  };
  // Each submission starts at a case of its own, so all meet the same ones only if each plays a whole set.
  conditions.cases &&= await cases.narrow(conditions.cases, need.games, member);
  const problems = new Map(
    bots.flatMap((bot, index) => (isUnread(bot) ? [[index, bot.problem]] : [])),
  );
  const entrants = [...standard];
  for (const bot of uploaded) {
    const problem = whyMisfit(game, conditions, bot);
    if (problem) problems.set(submissions.indexOf(bot.name), problem);
    else entrants.push(bot);
  }
  const opponents = against.length;
  const tables = [];
  // With nobody to check, one empty check is what ends the judging.
  const checks =
    opponents > 0 || entrants.length === 0 ? [{ firstEntrant: 0, endEntrant: opponents }] : [];
  for (let entrant = opponents; entrant < entrants.length; entrant++) {
    for (let opponent = 0; opponent < Math.max(1, opponents); opponent++)
      tables.push(...sets.map(() => tableOf(entrant, opponent, seats)));
    if ((entrant - opponents) % BOTS_PER_CHECK === 0)
      checks.push({
        firstEntrant: entrant,
        endEntrant: Math.min(entrant + BOTS_PER_CHECK, entrants.length),
      });
  }
  const pairings = tables.map((members, pairing) => {
    const { length } = rotationsIn({ entrants }, members);
    return { pairing, members, samples: length && Math.ceil(need.games / length) };
  });
  const { book } = conditions;
  if (book && pairings.some(({ samples }) => samples > book.count))
    throw new InputError(
      `each opening is played once from each side, and the book has only ${book.count}`,
    );
  const playable = pairings.filter(({ samples }) => samples > 0).length;
  if (pairings.length > 0 && playable === 0)
    throw new InputError('no bot can meet an opponent, as their "seats" are all the same');
  return {
    spec: {
      kind: 'judge',
      ...chooseSeeds(seed, game, { graded: true }),
      conditions,
      entrants,
      seats,
      opponents,
      submissions,
      sets,
      need,
      fresh,
    },
    pairings,
    matches: playable * need.games,
    checks,
    async storeMore(store, { number }) {
      for (const [submission, problem] of problems)
        await store.checks.add(number, submission, { problem, buildOutput: '' });
    },
  };
}
