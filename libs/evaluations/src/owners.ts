import { isDeleted, type Entrant, type EvaluationSpec, type Summary } from '@ludus/contracts';
import { versionOf, type Store } from '@ludus/store';

/** The members behind these entrants, by label. A deleted bot's is still known. */
export async function loadOwners(
  store: Store,
  game: string,
  entrants: readonly Pick<Entrant, 'name' | 'bot'>[],
): Promise<Map<string, string>> {
  if (entrants.length === 0) return new Map();
  const byName = entrants.some(isDeleted)
    ? await store.deletions.owners(game)
    : new Map<string, string>();
  const names = new Set(entrants.map(({ bot }) => versionOf(bot).name));
  for (const bot of await store.accounts.ownersOf([...names]))
    if (bot.game === game && bot.owner !== null) byName.set(bot.name, bot.owner);
  return new Map(
    entrants.flatMap(({ name, bot }) => {
      const owner = byName.get(versionOf(bot).name);
      return owner === undefined ? [] : [[name, owner] as const];
    }),
  );
}

/** A stored summary names no member. They are looked up for each answer, which shows them to admins alone. */
export async function withOwners(
  store: Store,
  { conditions, entrants }: EvaluationSpec,
  summary: Summary,
): Promise<Summary> {
  const owners = await loadOwners(store, conditions.game, entrants);
  const standings = summary.standings.map((standing) => {
    const owner = owners.get(standing.bot);
    return owner === undefined ? standing : { ...standing, owner };
  });
  return { ...summary, standings };
}
