import {
  InputError,
  enforceQuota,
  rotationsIn,
  tellApart,
  type BotCheck,
  type Entrant,
  type JudgeRequest,
  type JudgeSpec,
  type Quotas,
} from '@ludus/contracts';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import type { BotRegistry } from '../../bots/registry.ts';
import { dialectIn, whyMisfit, withDialect } from '../../games/dialects.ts';
import { requireGame, resolveConditions } from '../../games/conditions.ts';
import type { Plan } from '../../plan.ts';
import { chooseSeeds } from '../../seeds.ts';

const SEATS = 2;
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
  request: JudgeRequest,
  opponents: readonly Entrant[],
  submitted: readonly Entrant[],
): JudgeSpec['sets'] {
  const game = requireGame(request.game);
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
    return { label, options: resolveConditions({ ...request, options }, opponents).options };
  });
  if (new Set(resolved.map(({ options }) => dialectIn(game, options))).size > 1)
    throw new InputError('a judging has one dialect, so every set of options needs the same');
  return resolved;
}

/** Where names clash, an opponent gives way, as marks are filed under a submission's name. */
async function resolveNames({ game, bots, against }: JudgeRequest, registry: BotRegistry) {
  const resolve = (wanted: JudgeRequest['against']) =>
    registry.resolveEntrants(requireGame(game), wanted);
  const opponents = await resolve(against);
  const uploaded = await resolve(bots.flatMap((bot) => (isUnread(bot) ? [] : [bot])));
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
  registry: BotRegistry,
  quotas: Quotas,
): Promise<Plan> {
  const { bots, against, need, seed, fresh } = request;
  const game = requireGame(request.game);
  const { name, seats } = game.rules;
  if (seats.min > SEATS)
    throw new InputError(`a judging seats two bots, and ${name} needs ${seats.min}`);
  const series = bots.length * against.length * setsOf(request).length;
  enforceQuota(quotas, 'bots', bots.length + against.length);
  enforceQuota(quotas, 'matches', series * need.games);
  if (series > MAX_SERIES) {
    throw new InputError(
      `a judging may have at most ${MAX_SERIES.toLocaleString('en')} combinations of bot, opponent and set of options`,
      'too-large',
    );
  }

  const { submissions, uploaded, opponents: standard } = await resolveNames(request, registry);
  const sets = resolveSets(request, standard, uploaded);
  const conditions = {
    ...resolveConditions({ ...request, options: {} }),
    options: sets[0]?.options ?? {},
  };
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
  const pairings = [];
  const checks = [{ first: 0, count: opponents }];
  for (let entrant = opponents; entrant < entrants.length; entrant++) {
    for (let opponent = 0; opponent < opponents; opponent++)
      pairings.push(...sets.map(() => [entrant, opponent]));
    if ((entrant - opponents) % BOTS_PER_CHECK === 0)
      checks.push({ first: entrant, count: Math.min(BOTS_PER_CHECK, entrants.length - entrant) });
  }
  const samples = pairings.map((members) => {
    const { length } = rotationsIn({ entrants }, members);
    return length && Math.ceil(need.games / length);
  });
  const playable = samples.filter(Boolean).length;
  if (pairings.length > 0 && playable === 0)
    throw new InputError('no bot can meet an opponent, as their "seats" are all the same');
  return {
    spec: {
      kind: 'judge',
      ...chooseSeeds(seed, game, { graded: true }),
      conditions,
      entrants,
      seats: SEATS,
      opponents,
      submissions,
      sets,
      need,
      fresh,
    },
    pairings,
    samplesPerPairing: samples,
    matches: playable * need.games,
    checks,
    async storeMore(store, { number }) {
      for (const [submission, problem] of problems)
        await store.results.addCheck(number, submission, { problem, buildOutput: '' });
    },
  };
}

/** Keeps what each build said, and takes the bots that cannot play out of the schedule. */
export async function storeChecks(
  store: Store,
  { number, spec, planned }: StoredEvaluation,
  lease: Lease,
  checks: readonly BotCheck[],
): Promise<void> {
  if (spec.kind !== 'judge') return;
  let dropped = 0;
  for (const [offset, check] of checks.slice(0, lease.samples).entries()) {
    const entrant = lease.firstSample + offset;
    const submission = spec.submissions.indexOf(spec.entrants[entrant]?.name ?? '');
    await store.results.addCheck(number, submission, check);
    if (check.problem !== null) dropped += await store.pairings.dropEntrant(number, entrant);
  }
  // Even if nothing was dropped: a judging with no bot that can play is finished by this update.
  await store.evaluations.update(number, { planned: planned - dropped * spec.need.games });
}
