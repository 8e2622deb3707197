import {
  InputError,
  enforceQuota,
  rotationsIn,
  tellApart,
  type BotCheck,
  type JudgeRequest,
  type JudgeSpec,
  type Quotas,
} from '@ludus/contracts';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import type { BotRegistry } from './bot-registry.ts';
import { requireGame, resolveConditions } from './games.ts';
import type { Plan } from './plan.ts';
import { chooseSeeds } from './seeds.ts';

const SEATS = 2;
/** Few enough for progress to show and an interruption to cost little, and enough to fill the cores. */
const BOTS_PER_CHECK = 12;
/** Each is a cell in the table of verdicts. */
const MAX_SERIES = 100_000;

type Submission = JudgeRequest['bots'][number];
const isUnread = (bot: Submission): bot is Extract<Submission, { problem: string }> =>
  typeof bot !== 'string' && 'problem' in bot;

function resolveSets(request: JudgeRequest): JudgeSpec['sets'] {
  const sets = request.sets ?? [{ label: '', options: {} }];
  if (new Set(sets.map(({ label }) => label)).size < sets.length)
    throw new InputError('each set of options needs a label of its own');
  return sets.map(({ label, options }) => ({
    label,
    options: resolveConditions({ ...request, options: { ...request.options, ...options } }).options,
  }));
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
  return { submissions: names.slice(0, bots.length), entrants: [...opponents, ...uploaded] };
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
  const sets = resolveSets(request);
  const series = bots.length * against.length * sets.length;
  enforceQuota(quotas, 'bots', bots.length + against.length);
  enforceQuota(quotas, 'matches', series * need.games);
  if (series > MAX_SERIES) {
    throw new InputError(
      `a judging may have at most ${MAX_SERIES.toLocaleString('en')} combinations of bot, opponent and set of options`,
      'too-large',
    );
  }

  const { entrants, submissions } = await resolveNames(request, registry);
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
  const conditions = resolveConditions({
    ...request,
    options: { ...request.options, ...request.sets?.[0]?.options },
  });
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
      for (const [submission, bot] of bots.entries()) {
        if (isUnread(bot))
          await store.results.addCheck(number, submission, {
            problem: bot.problem,
            buildOutput: '',
          });
      }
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
