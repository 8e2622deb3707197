import {
  enforceQuota,
  parseBotReference,
  type Entrant,
  type EvaluationRequest,
} from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { withBuiltins } from '../../bots/registry.ts';
import { resolveConditions } from '../../games/conditions.ts';
import { FIXED_SCHEDULE, numberPairings } from '../fixed-schedule.ts';
import type { Kind, SpecOf } from '../kind.ts';
import { chooseSeeds } from '../seeds.ts';
import { planRoundRobin } from './round-robin.ts';

async function hasMembersBots(store: Store, game: string, entrants: readonly Entrant[]) {
  const names = entrants.map(({ bot }) => parseBotReference(bot).name);
  return (await store.accounts.ownersOf(names)).some((bot) => bot.game === game);
}

/** Every bot meets every other equally often. */
export const tournament: Kind<SpecOf<'tournament'>, EvaluationRequest> = {
  ...FIXED_SCHEDULE,
  noun: 'tournament',
  footprintOf: () => ({ spreadsSeats: true }),

  async plan(request, { game, store, bots, quotas, member }) {
    const wanted = withBuiltins(game, request.bots);
    enforceQuota(quotas, 'bots', wanted.length);
    const entrants = await bots.resolveEntrants(game, wanted);
    const conditions = resolveConditions(game, request, entrants);
    const table = { allowed: game.rules.seats, wanted: request.seats, entrants };
    const { seats, pairings, samplesPerPairing, matches } = planRoundRobin(
      wanted.length,
      request.matches,
      quotas,
      table,
    );
    const graded = !member && (await hasMembersBots(store, game.rules.name, entrants));
    const seeds = chooseSeeds(request.seed, game, { graded });
    return {
      spec: { kind: 'tournament', ...seeds, conditions, entrants, seats, fresh: request.fresh },
      pairings: numberPairings(pairings, samplesPerPairing),
      matches,
    };
  },
};
