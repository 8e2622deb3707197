import { sql, type Kysely } from 'kysely';
import { randomBytes } from 'node:crypto';

interface Tables {
  keys: { name: string; value: string };
  evaluations: { number: number; spec: string; state: string | null };
}

interface Spec {
  kind: string;
  seed: number;
  closing?: Spec;
}

/** Seed 1 was what a request without one got. A list's lines may have had their own. */
const withRule = (spec: Spec): object => ({
  ...spec,
  seedRule: spec.seed === 1 && spec.kind !== 'list' ? 'standard' : 'given',
  ...(spec.closing && { closing: withRule(spec.closing) }),
});

/** A ladder never ends, so one whose deals anyone can work out goes on with keyed ones. */
function keyedFromNow(spec: Spec, state: string | null) {
  const { pairings = 0 } = JSON.parse(state ?? '{}') as { pairings?: number };
  return { ...spec, seed: null, seedRule: 'keyed', firstKeyedPairing: pairings };
}

export async function addSeedRules(untyped: Kysely<unknown>): Promise<void> {
  const db = untyped as Kysely<Tables>;
  // Every query of evaluations names this column. So a service that still runs from before this schema
  // fails, where it would go on to store figures by the old rules.
  await db.schema.alterTable('evaluations').renameColumn('stop_at', 'cancel_at').execute();
  await db.schema
    .createTable('keys')
    .addColumn('name', 'text', (column) => column.primaryKey())
    .addColumn('value', 'text', (column) => column.notNull())
    .execute();
  await db
    .insertInto('keys')
    .values({ name: 'seeds', value: randomBytes(32).toString('hex') })
    .execute();

  const evaluations = db.selectFrom('evaluations');
  for (const { number } of await evaluations.select('number').execute()) {
    const row = await evaluations
      .select(['spec', 'state'])
      .where('number', '=', number)
      .executeTakeFirstOrThrow();
    const spec = JSON.parse(row.spec) as Spec;
    const open = spec.kind === 'ladder' && spec.seed === 1;
    await db
      .updateTable('evaluations')
      .set({ spec: JSON.stringify(open ? keyedFromNow(spec, row.state) : withRule(spec)) })
      .where('number', '=', number)
      .execute();
  }

  await db.schema
    .alterTable('list_lines')
    .addColumn('alike', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();

  // Their figures left copies out. The evaluation library knows how to count them again.
  await db.schema
    .createTable('recounts')
    .addColumn('evaluation', 'integer', (column) => column.primaryKey())
    .execute();
  await sql`insert into recounts select number from evaluations`.execute(db);
}
