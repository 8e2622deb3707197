import { STANDARD_SEED, makeBotReference, type BotVersion } from '@ludus/contracts';
import { resolveConditions } from '../../games/conditions.ts';
import { FIXED_SCHEDULE } from '../fixed-schedule.ts';
import type { Kind, SpecOf } from '../kind.ts';

/** The check of one bot that a user has asked for. It is listed and counted like any other evaluation, until its report comes. */
export const build: Kind<SpecOf<'build'>, BotVersion> = {
  ...FIXED_SCHEDULE,
  noun: 'build',
  schedule: 'none',
  footprintOf: () => ({ spreadsSeats: true }),

  async plan(version, { game, bots }) {
    const entrants = await bots.resolveEntrants(game, [makeBotReference(version)]);
    const conditions = resolveConditions(game, {}, entrants);
    return {
      spec: {
        kind: 'build',
        seed: STANDARD_SEED,
        seedRule: 'standard',
        conditions,
        entrants,
        seats: game.rules.seats.min,
      },
      pairings: [],
      matches: 0,
    };
  },

  completeCheck: (_spec, _range, job) => ({ ...job, separately: true }),
  onChecked: (store, { number }) => store.evaluations.delete(number),
};
