import {
  enforceQuota,
  parseBotReference,
  type Entrant,
  type EvaluationRequest,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { withBuiltins } from '../../bots/registry.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { FIXED_SCHEDULE } from '../fixed-schedule.ts';
import type { Kind, PlannedPairing, SpecOf } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { planRoundRobin, type RoundRobin } from './round-robin.ts';

async function hasMembersBots(store: Store, game: string, entrants: readonly Entrant[]) {
  const names = entrants.map(({ bot }) => parseBotReference(bot).name);
  return (await store.accounts.ownersOf(names)).some((bot) => bot.game === game);
}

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

/** Every bot meets every other equally often. In a game for one, all play the same seeds or cases. */
export const tournament: Kind<SpecOf<'tournament'>, EvaluationRequest> = {
  ...FIXED_SCHEDULE,
  noun: 'tournament',
  footprintOf: () => ({ spreadsSeats: true }),

  async plan(request, { game, store, bots, quotas, member }) {
    const wanted = withBuiltins(game, request.bots);
    enforceQuota(quotas, 'bots', wanted.length);
    const entrants = await bots.resolveEntrants(game, wanted);
    const conditions = resolveConditions(game, request, entrants);
    const plan = planRoundRobin(wanted.length, request.matches, quotas, {
      allowed: game.rules.seats,
      wanted: request.seats,
      entrants,
      cases: conditions.cases?.count,
      openings: conditions.book?.count,
    });
    const { seats, minSeats, matches } = plan;
    const graded = !member && (await hasMembersBots(store, game.rules.name, entrants));
    const seeds = chooseSeeds(request.seed, game, { graded });
    return {
      spec: {
        kind: 'tournament',
        ...seeds,
        conditions,
        entrants,
        seats,
        ...(minSeats && { minSeats }),
        fresh: request.fresh,
      },
      pairings: pairingsOf(plan, seeds.seed),
      matches,
    };
  },
};
