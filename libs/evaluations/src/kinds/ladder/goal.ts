import {
  DEFAULT_LADDER_GOAL,
  DEFAULT_LADDER_SEEDS,
  InputError,
  type GoalChange,
  type LadderGoal,
  type LadderSpec,
} from '@ludus/contracts';
import type { Roster } from './roster.ts';

type Terms = Pick<LadderSpec, 'seats' | 'conditions'>;

/** On a ladder for one, the budget is the number of seeds that every version plays. */
function changed({ seats, conditions }: Terms, goal: LadderGoal, change: GoalChange): LadderGoal {
  const { precision = goal.precision, budget = goal.budget } = change;
  const { cases, book } = conditions;
  // A bot may spend its whole budget on one opponent, and an opening that is played again is no new sample.
  if (book && budget > book.count)
    throw new InputError(
      `a book of ${book.count} openings allows a budget of at most as many matches`,
    );
  if (seats > 1) return { precision, budget };
  if (precision !== undefined)
    throw new InputError(
      'a ladder for one has no ratings, and so no precision; its budget says how many seeds every bot plays',
    );
  if (cases && budget > cases.count)
    throw new InputError(`each case is played once, so the budget is at most ${cases.count}`);
  return { budget };
}

export function firstGoal(terms: Terms, wanted: GoalChange): LadderGoal {
  const forOne = { budget: terms.conditions.cases?.count ?? DEFAULT_LADDER_SEEDS };
  const budget = Math.min(DEFAULT_LADDER_GOAL.budget, terms.conditions.book?.count ?? Infinity);
  return changed(terms, terms.seats > 1 ? { ...DEFAULT_LADDER_GOAL, budget } : forOne, wanted);
}

export function goalAfter({ spec, isForOne, state }: Roster, change: GoalChange): LadderGoal {
  const goal = changed(spec, spec.goal, change);
  if (isForOne && state.pairings > 0 && goal.budget < spec.goal.budget)
    throw new InputError(
      `every bot plays the same ${spec.goal.budget} seeds, so the budget can only be raised`,
    );
  return goal;
}
