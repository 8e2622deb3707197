import { InputError, type EvaluationSpec } from '@ludus/contracts';
import type { Store } from '@ludus/store';
import { loadOwners } from '../owners.ts';

/** A contest's ban covers every bot of the game, since what a member has not entered yet may be their best. */
export async function refusePractice(store: Store, member: string, spec: EvaluationSpec) {
  const { game } = spec.conditions;
  const contest = (await store.ladders.undecidedIn(game)).find(({ practice }) => practice === 0);
  if (!contest) return;
  for (const [bot, owner] of await loadOwners(store, game, spec.entrants))
    if (owner !== member)
      throw new InputError(
        `"${bot}" is another member's bot, and the contest ${contest.name} allows no practice against those`,
        'forbidden',
      );
}
