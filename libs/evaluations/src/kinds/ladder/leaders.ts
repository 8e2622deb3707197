import type { Store } from '@ludus/store';
import { rosterOf } from './roster.ts';

/** The first ladders by name, each with its strongest active bots. */
export async function readLeaders(store: Store, most: { ladders: number; bots: number }) {
  const { items } = await store.ladders.list({ limit: most.ladders });
  const ladders = [];
  for (const { name, id } of items) {
    const evaluation = await store.evaluations.find('id', id);
    if (!evaluation) continue;
    const { active } = rosterOf(evaluation);
    const leaders = active
      .flatMap(({ name: bot, rated }) => (rated ? { bot, ...rated } : []))
      .sort((one, other) => one.group - other.group || other.elo - one.elo)
      .slice(0, most.bots);
    ladders.push({ name, matches: evaluation.played, activeBots: active.length, leaders });
  }
  return ladders;
}
