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
    const named = spec.entrants.flatMap(({ name }, entrant) =>
      [`bot "${name}": `, `the opponent "${name}" `].some((start) => row.error?.startsWith(start))
        ? entrant
        : [],
    );
    await db
      .updateTable('evaluations')
      .set({
        spec: row.request_hash === 'build' ? JSON.stringify({ ...spec, kind: 'build' }) : row.spec,
        // One name may be made to look like the start of another. With no culprit, only admins read the error.
        culprit: named.length === 1 ? named[0] : null,
      })
      .where('number', '=', number)
      .execute();
  }
}
