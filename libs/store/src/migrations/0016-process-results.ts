import { sql, type Kysely } from 'kysely';

interface Tables {
  evaluations: { number: number; spec: string };
  pairings: { evaluation: number; pairing: number; members: string; identity: string | null };
}

const PAIRINGS_AT_ONCE = 1000;

/**
 * Keeps processes' earlier matches from being reused. Such a bot may have had its source changed or missed
 * its data, and it has the same hash now that it is built and run as its author meant.
 */
export async function withholdProcessResults(untyped: Kysely<unknown>): Promise<void> {
  const db = untyped as Kysely<Tables>;
  const evaluations = db.selectFrom('evaluations');
  for (const { number } of await evaluations.select('number').execute()) {
    const { spec } = await evaluations
      .select('spec')
      .where('number', '=', number)
      .executeTakeFirstOrThrow();
    const { entrants } = JSON.parse(spec) as { entrants: { runner: string }[] };
    const isProcess = entrants.map(({ runner }) => runner !== 'isolate' && runner !== 'url');
    if (!isProcess.includes(true)) continue;

    const reusable = await db
      .selectFrom('pairings')
      .select(['pairing', 'members'])
      .where('evaluation', '=', number)
      .where('identity', 'not like', '!%')
      .execute();
    const withheld = reusable
      .filter(({ members }) => (JSON.parse(members) as number[]).some((bot) => isProcess[bot]))
      .map(({ pairing }) => pairing);
    for (let first = 0; first < withheld.length; first += PAIRINGS_AT_ONCE) {
      await db
        .updateTable('pairings')
        .set({ identity: sql`'!' || identity` })
        .where('evaluation', '=', number)
        .where('pairing', 'in', withheld.slice(first, first + PAIRINGS_AT_ONCE))
        .execute();
    }
  }
}
