import type { Kysely } from 'kysely';

interface Tables {
  evaluations: {
    number: number;
    spec: string;
    status: string;
    error: string | null;
    culprit: number | null;
    request_hash: string;
  };
}

interface Spec {
  entrants: { name: string }[];
}

/** Gives a field to two things that only a text told: that an evaluation is a build, and which bot it was rejected for. */
export async function addBuildsAndCulprits(untyped: Kysely<unknown>): Promise<void> {
  const db = untyped as Kysely<Tables>;
  await db.schema.alterTable('evaluations').addColumn('culprit', 'integer').execute();
  const evaluations = db.selectFrom('evaluations');
  const affected = evaluations.where((eb) =>
    eb('request_hash', '=', 'build').or('status', '=', 'rejected'),
  );
  for (const { number } of await affected.select('number').execute()) {
    const row = await evaluations
      .select(['spec', 'error', 'request_hash'])
      .where('number', '=', number)
      .executeTakeFirstOrThrow();
    const spec = JSON.parse(row.spec) as Spec;
    const culprit = spec.entrants.findIndex(({ name }) =>
      [`bot "${name}": `, `the opponent "${name}" `].some((start) => row.error?.startsWith(start)),
    );
    await db
      .updateTable('evaluations')
      .set({
        spec: row.request_hash === 'build' ? JSON.stringify({ ...spec, kind: 'build' }) : row.spec,
        culprit: culprit < 0 ? null : culprit,
      })
      .where('number', '=', number)
      .execute();
  }
}
