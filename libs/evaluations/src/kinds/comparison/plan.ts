import {
  InputError,
  enforceQuota,
  rotationsIn,
  type CompareRequest,
  type CompareSpec,
  type Entrant,
} from '@ludus/contracts';
import { longestMeanLength } from '@ludus/stats';
import { resolveConditions } from '../../games/conditions.ts';
import { chooseScoring } from '../../scoring/index.ts';
import type { Scoring } from '../../scoring/scoring.ts';
import { numberPairings } from '../fixed-schedule.ts';
import type { Plan, Planner } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { seatsAt, tableOf } from '../tables.ts';
import { chooseBaseline } from './baseline.ts';
import { Evidence } from './evidence.ts';

/** So many mean lengths that hardly a test ends for want of matches. */
const MEAN_LENGTHS = 8;
/** By way of opponents, the difference between two bots has four times the variance for each match. */
const COST_OF_OPPONENTS = 4;
/** A test between far-apart hypotheses takes longer than the formula for near ones says. */
const LEAST_SAMPLES = 500;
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

/** `entrants` are the candidate, the baseline and any opponents. A bot under test has one seat. */
export function planComparisonOf(
  base: Omit<CompareSpec, 'kind' | 'maxMatches' | 'patience'>,
  scoring: Scoring,
  wantedMatches: number | undefined,
  mostMatches: number,
): Plan<CompareSpec> {
  const { entrants, seats, test } = base;
  const opponents = [...entrants.keys()].slice(2);
  const pairings =
    opponents.length === 0
      ? [tableOf(0, 1, seats)]
      : opponents.flatMap((opponent) => [tableOf(0, opponent, seats), tableOf(1, opponent, seats)]);
  checkSides(entrants, pairings);
  const perSeed = pairings.reduce((sum, members) => sum + rotationsIn(base, members).length, 0);
  const enough =
    MEAN_LENGTHS * longestMeanLength(test) * (opponents.length > 0 ? COST_OF_OPPONENTS : 1);
  const standard = Math.max(Math.ceil(enough / 1000) * 1000, LEAST_SAMPLES * perSeed);
  const samples = Math.ceil(
    (wantedMatches ?? Math.min(standard, Math.max(1, mostMatches - perSeed + 1))) / perSeed,
  );
  const matches = samples * perSeed;
  const patience = wantedMatches === undefined ? PATIENCE : undefined;
  const spec: CompareSpec = { ...base, kind: 'compare', maxMatches: matches, patience };
  return {
    spec,
    summary: { comparison: new Evidence({ spec, scoring, state: null }).describe() },
    pairings: numberPairings(pairings, samples),
    matches,
  };
}

export async function planComparison(
  request: CompareRequest,
  { game, store, bots: registry, quotas }: Planner,
): Promise<Plan<CompareSpec>> {
  const { candidate, against = [], seed, test, fresh } = request;
  const seats = seatsAt(game.rules.seats, request.seats);
  enforceQuota(quotas, 'bots', 2 + against.length);
  const reference = typeof candidate === 'string' ? candidate : candidate.bot;
  const { baseline, rejected } = request.baseline
    ? { baseline: request.baseline, rejected: undefined }
    : await chooseBaseline(store, registry, game, reference);
  const entrants = await registry.resolveEntrants(game, [candidate, baseline, ...against]);
  const conditions = resolveConditions(game, request, entrants);
  const seeds = chooseSeeds(seed, game, { candidate: entrants[0] });
  const base = { ...seeds, conditions, entrants, seats, test, fresh, rejected };
  const plan = planComparisonOf(
    base,
    chooseScoring(game.rules, seats, conditions.options),
    request.maxMatches,
    quotas.matches,
  );
  enforceQuota(quotas, 'matches', plan.matches);
  return plan;
}
