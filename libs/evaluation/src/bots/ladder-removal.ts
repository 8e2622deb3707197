import type { EvaluationChanges, Store } from '@ludus/store';
import { Roster } from '../ladder/roster.ts';
import type { Steered } from '../steering.ts';
import { parseTally } from '../tally.ts';
import { WORKERS_FAILED, type Departure } from './departure.ts';

/** Results have no times, so past ratings cannot be fitted again. Those that the bot had a part in go. */
async function takeOutOfHistory(store: Store, evaluation: number, departure: Departure) {
  let hasJoined = false;
  for (const point of await store.ladders.history(evaluation)) {
    const past = JSON.parse(point.ratings) as [entrant: number, ...number[]][];
    hasJoined ||= past.some(([entrant]) => departure.has(entrant));
    const ratings = past.map(([entrant, ...rating]) => [departure.placeOf(entrant), ...rating]);
    await (hasJoined
      ? store.ladders.deletePoint(evaluation, point.matches)
      : store.ladders.savePoint({ ...point, ratings: JSON.stringify(ratings) }));
  }
}

/** Its pairings are gone already. */
export async function takeOffLadder(
  store: Store,
  evaluation: Steered<'ladder'>,
  departure: Departure,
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
  await takeOutOfHistory(store, number, departure);
  return {
    state: JSON.stringify({ ...state, members, rated: 0 }),
    // The others may now be short of its goal.
    ...(status === 'finished' && { status: 'running' }),
  };
}
