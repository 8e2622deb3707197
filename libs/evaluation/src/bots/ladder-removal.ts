import type { EvaluationChanges, Store } from '@ludus/store';
import { Roster } from '../ladder/roster.ts';
import type { Steered } from '../steering.ts';
import { parseTally } from '../tally.ts';
import { WORKERS_FAILED, type Departure } from './departure.ts';

/**
 * Results have no times, so past ratings cannot be fitted again: the others' stay as they were. A point
 * is placed by the matches played until then, and is moved in proportion to those that are left.
 */
async function takeOutOfHistory(
  store: Store,
  { number: evaluation, played: before }: Steered<'ladder'>,
  departure: Departure,
  played: number,
): Promise<void> {
  // Oldest first, so that none is moved onto one that has yet to move.
  for (const point of await store.ladders.history(evaluation)) {
    await store.ladders.deletePoint(evaluation, point.matches);
    const matches = Math.floor((point.matches * played) / before);
    const ratings = (JSON.parse(point.ratings) as [entrant: number, ...number[]][])
      .filter(([entrant]) => !departure.has(entrant))
      .map(([entrant, ...rating]) => [departure.placeOf(entrant), ...rating]);
    if (matches > 0 && ratings.length > 0)
      await store.ladders.savePoint({ ...point, matches, ratings: JSON.stringify(ratings) });
  }
}

/** Its pairings are gone already, and `played` matches are left. */
export async function takeOffLadder(
  store: Store,
  evaluation: Steered<'ladder'>,
  departure: Departure,
  played: number,
): Promise<EvaluationChanges> {
  const { number, status } = evaluation;
  const { state } = new Roster(evaluation);
  const members = departure
    .without(state.members)
    .map((member, entrant) => ({ ...member, entrant, matches: 0, rated: null }));
  for (const pairing of await store.pairings.withResults(number)) {
    const { matches } = parseTally(pairing.tally);
    for (const member of pairing.members.flatMap((entrant) => members[entrant] ?? []))
      member.matches += matches;
  }
  for (const [entrant, problem] of await store.ladders.problems(number)) {
    const isFromWorkers = (members[entrant]?.strikes ?? 0) > 0;
    if (isFromWorkers && departure.labels.some((label) => problem.includes(label)))
      await store.ladders.setProblem(number, entrant, WORKERS_FAILED);
  }
  await takeOutOfHistory(store, evaluation, departure, played);
  return {
    state: JSON.stringify({ ...state, members, rated: 0 }),
    // The others may now be short of its goal.
    ...(status === 'finished' && { status: 'running' }),
  };
}
