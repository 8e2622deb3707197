import { enforceQuota, type EvaluationRequest } from '@ludus/contracts';
import { withBuiltins } from '../../bots/registry.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { loadOwners } from '../../owners.ts';
import { FIXED_SCHEDULE } from '../fixed-schedule.ts';
import type { Kind, Plan, PlannedPairing, Planner, SpecOf } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { planRoundRobin, type RoundRobin } from './round-robin.ts';

/**
 * Tables of one size share their seeds. Several sizes make so many tables that they would share only a handful, and
 * one lucky board would count at each, so there every table has its own.
 */
function pairingsOf(plan: RoundRobin, seed: number | null): PlannedPairing[] {
  return plan.pairings.map((members, pairing) => {
    const samples = plan.samples.get(members.length);
    if (samples === undefined) throw new Error(`no table of ${members.length} was planned`);
    const ownSeeds = plan.minSeats !== undefined && { seed: `${seed ?? 'keyed'} table ${pairing}` };
    return { pairing, members, samples, ...(ownSeeds && { setup: ownSeeds }) };
  });
}

type Spec = SpecOf<'tournament'>;

/** For a spec that lacks only its sizes of table. */
export function planTournament(
  { game, quotas }: Pick<Planner, 'game' | 'quotas'>,
  spec: Omit<Spec, 'kind' | 'seats' | 'minSeats'>,
  wanted: Pick<EvaluationRequest, 'matches' | 'seats'>,
): Plan<Spec> {
  const { entrants, conditions, fresh, ...origin } = spec;
  const plan = planRoundRobin(entrants.length, wanted.matches, quotas, {
    allowed: game.rules.seats,
    wanted: wanted.seats,
    entrants,
    cases: conditions.cases?.count,
    openings: conditions.book?.count,
  });
  const { seats, minSeats, matches } = plan;
  return {
    spec: {
      kind: 'tournament',
      ...origin,
      conditions,
      entrants,
      seats,
      ...(minSeats && { minSeats }),
      fresh,
    },
    pairings: pairingsOf(plan, spec.seed),
    matches,
  };
}

/** Every bot meets every other equally often. In a game for one, all play the same seeds or cases. */
export const tournament: Kind<Spec, EvaluationRequest> = {
  ...FIXED_SCHEDULE,
  noun: 'tournament',
  footprintOf: () => ({ spreadsSeats: true }),
  describe: ({ spec: { finalOf } }) => (finalOf ? { finalOf: finalOf.ladder } : {}),

  async plan(request, planner) {
    const { game, store, bots, quotas, member } = planner;
    const wanted = withBuiltins(game, request.bots);
    enforceQuota(quotas, 'bots', wanted.length);
    const entrants = await bots.resolveEntrants(game, wanted);
    const conditions = resolveConditions(game, request, entrants);
    const graded = !member && (await loadOwners(store, game.rules.name, entrants)).size > 0;
    const seeds = chooseSeeds(request.seed, game, { graded });
    return planTournament(
      planner,
      { ...seeds, conditions, entrants, fresh: request.fresh },
      request,
    );
  },
};
