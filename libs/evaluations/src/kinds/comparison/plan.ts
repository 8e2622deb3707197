import {
  InputError,
  enforceQuota,
  rotationsIn,
  type CompareRequest,
  type CompareSpec,
  type Entrant,
  type Hypotheses,
} from '@ludus/contracts';
import { isForOne, type GameFacts } from '@ludus/games';
import { longestMeanLength } from '@ludus/stats';
import { resolveConditions } from '../../games/conditions.ts';
import { chooseScoring } from '../../scoring/index.ts';
import type { Scoring } from '../../scoring/scoring.ts';
import { numberPairings } from '../fixed-schedule.ts';
import type { Plan, Planner } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { seatsAt, tableOf } from '../tables.ts';
import { chooseBaseline } from './baseline.ts';
import { openEvidence } from './open-evidence.ts';

/** So many mean lengths that hardly a test ends for want of matches. */
const MEAN_LENGTHS = 8;
/** By way of opponents, the difference between two bots has four times the variance for each match. */
const COST_OF_OPPONENTS = 4;
/** A test between far-apart hypotheses takes longer than the formula for near ones says. */
const LEAST_SAMPLES = 500;
/** A small difference in a game for one is not trusted on fewer than 1,800 seeds, however far apart the hypotheses. */
const LEAST_SEEDS_FOR_ONE = 4000;
const PATIENCE = 200;

function checkSides(entrants: readonly Entrant[], pairings: readonly (readonly number[])[]): void {
  const [candidate, baseline, ...opponents] = entrants;
  const sided = [candidate, baseline].find((bot) => bot?.seats);
  if (sided && opponents.length === 0) {
    throw new InputError(
      `"${sided.name}" plays one side only, so a win may be the side's. Compare the two against opponents`,
    );
  }
  if (String(candidate?.seats) !== String(baseline?.seats))
    throw new InputError('the candidate and the baseline must have the same "seats"');
  const unmet = pairings.find((members) => rotationsIn({ entrants }, members).length === 0);
  if (unmet) {
    throw new InputError(
      `the opponent "${entrants[unmet[1] ?? 0]?.name ?? ''}" needs the one seat that the candidate can take`,
    );
  }
}

/** What a game for one has no use for. Known before any bot is built. */
export function checkTestFor(
  game: GameFacts,
  { against = [], test }: { against?: readonly unknown[] | undefined; test: Hypotheses },
): void {
  if (!isForOne(game)) return;
  const { name } = game.rules;
  if (against.length > 0)
    throw new InputError(
      `${name} is a game for one, so leave out --against: both versions play the same seeds alone`,
    );
  if (test.model === 'logistic')
    throw new InputError(
      `${name} is a game for one and has no Elo, so its test takes only the normalized model`,
    );
}

/** For the spec of a game for one. */
export const bestIn = (game: GameFacts) => isForOne(game) && { best: game.rules.best ?? 'highest' };

/** The pairings that play each seed, and the matches that count as one game of the test. */
function tablesOf({ entrants, seats }: Pick<CompareSpec, 'entrants' | 'seats'>) {
  if (seats === 1) return { pairings: [[0], [1]], cost: 2 };
  const opponents = [...entrants.keys()].slice(2);
  if (opponents.length === 0) return { pairings: [tableOf(0, 1, seats)], cost: 1 };
  const pairings = opponents.flatMap((opponent) =>
    [0, 1].map((own) => tableOf(own, opponent, seats)),
  );
  return { pairings, cost: COST_OF_OPPONENTS };
}

/** `entrants` are the candidate, the baseline and any opponents. A bot under test has one seat. */
export function planComparisonOf(
  base: Omit<CompareSpec, 'kind' | 'maxMatches' | 'patience'>,
  scoring: Scoring,
  wantedMatches: number | undefined,
  mostMatches: number,
): Plan<CompareSpec> {
  const { entrants, conditions, test } = base;
  const { pairings, cost } = tablesOf(base);
  checkSides(entrants, pairings);
  const perSeed = pairings.reduce((sum, members) => sum + rotationsIn(base, members).length, 0);
  const enough = MEAN_LENGTHS * longestMeanLength(test) * cost;
  const least = base.seats === 1 ? LEAST_SEEDS_FOR_ONE : LEAST_SAMPLES;
  const standard = Math.max(Math.ceil(enough / 1000) * 1000, least * perSeed);
  const wanted = Math.ceil(
    (wantedMatches ?? Math.min(standard, Math.max(1, mostMatches - perSeed + 1))) / perSeed,
  );
  // A case or an opening that is played again is no new sample.
  const samples = Math.min(wanted, (conditions.cases ?? conditions.book)?.count ?? Infinity);
  const matches = samples * perSeed;
  const patience = wantedMatches === undefined ? PATIENCE : undefined;
  const spec: CompareSpec = { ...base, kind: 'compare', maxMatches: matches, patience };
  return {
    spec,
    summary: { comparison: openEvidence({ spec, scoring, state: null }).describe([]) },
    pairings: numberPairings(pairings, samples),
    matches,
  };
}

export async function planComparison(
  request: CompareRequest,
  { game, store, bots: registry, quotas }: Planner,
): Promise<Plan<CompareSpec>> {
  const { candidate, against = [], seed, test, fresh } = request;
  checkTestFor(game, request);
  const seats = seatsAt(game.rules.seats, request.seats);
  enforceQuota(quotas, 'bots', 2 + against.length);
  const reference = typeof candidate === 'string' ? candidate : candidate.bot;
  const { baseline, rejected } = request.baseline
    ? { baseline: request.baseline, rejected: undefined }
    : await chooseBaseline(store, registry, game, reference);
  const entrants = await registry.resolveEntrants(game, [candidate, baseline, ...against]);
  const conditions = resolveConditions(game, request, entrants);
  const seeds = chooseSeeds(seed, game, { candidate: entrants[0] });
  const base = { ...seeds, conditions, entrants, seats, test, fresh, rejected, ...bestIn(game) };
  const plan = planComparisonOf(
    base,
    chooseScoring(game.rules, seats, conditions),
    request.maxMatches,
    quotas.matches,
  );
  enforceQuota(quotas, 'matches', plan.matches);
  return plan;
}
