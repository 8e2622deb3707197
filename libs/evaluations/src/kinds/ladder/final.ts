import { InputError, type Cases, type FinalRequest } from '@ludus/contracts';
import { admitPlan, cancelAtFor } from '../../evaluations.ts';
import type { Planner } from '../kind.ts';
import { storePlan } from '../plans.ts';
import { KEYED } from '../seeds.ts';
import { planTournament, tournament } from '../tournament/index.ts';
import { finalistsOf, loadContest } from './contest.ts';
import type { Roster } from './roster.ts';

/**
 * Within a transaction on the ladder. The final has the ladder's conditions, and keyed seeds even if the ladder was
 * given a seed, whose matches the members have had time to study. Returns its id.
 */
export async function startFinal(
  planner: Pick<Planner, 'store' | 'game' | 'quotas'>,
  roster: Roster,
  request: Omit<FinalRequest, 'cases'> & { cases: Cases | undefined },
): Promise<string> {
  const { store, game } = planner;
  const { spec, evaluation, sizes } = roster;
  const { cases, matches } = request;
  if (cases && !spec.conditions.cases)
    throw new InputError(`${spec.name} is not played on cases, so its final takes none`);
  const plan = planTournament(
    planner,
    {
      ...KEYED,
      finalOf: { ladder: spec.name, evaluation: evaluation.id },
      conditions: { ...spec.conditions, ...(cases && { cases }) },
      entrants: finalistsOf(roster, await loadContest(store, roster)),
    },
    { matches, seats: sizes },
  );
  await admitPlan(store, undefined, { game, kind: tournament, plan });
  const final = await storePlan(store, tournament, plan, {
    cancelAt: cancelAtFor(request),
    idempotencyKey: null,
    requestHash: '',
    owner: null,
  });
  if (final === undefined) throw new Error('a final has no idempotency key that could be taken');
  await store.ladders.setContest(evaluation.number, { final });
  return final;
}
