import { STORES, runSql } from '#test/backends.ts';
import { createFirstSchema } from '#test/first-schema.ts';
import { describe, expect, it } from 'vitest';
import { Store } from './store.ts';

const seats = (...ranks) =>
  JSON.stringify(
    ranks.map((rank) => ({ rank, fault: rank === 3 ? { kind: 'crash', message: '\0' } : null })),
  );

/** More than are marked at a time. Entrant 7 wins all but the last, in which it crashes. */
const FIRST_RELEASE = `
  insert into evaluations (id, game, status, planned, played, stale, request_hash, created_at, spec, summary)
    values ('old', 'fruitbots', 'finished', 5024, 5024, 0, '', 0,
      '{"kind":"tournament","conditions":{"game":"fruitbots"},"entrants":[]}', '{}');
  insert into pairings values (1, 0, '[7,4]', 5024, 5024, 5024, 1, null);
  with recursive samples (sample) as (select 0 union all select sample + 1 from samples where sample < 5023)
  insert into results select 1, 0, sample, 1, 0, 1, '', '',
    case sample when 5023 then '${seats(1, 3)}' else '${seats(2, 1)}' end, 0, 0, '', 1 from samples`;

describe.each(STORES)('$name', ({ available, locate }) => {
  it.runIf(available)('finds results that the first release stored', async (context) => {
    const location = await locate();
    await createFirstSchema(location);
    await runSql(location, FIRST_RELEASE);

    const store = await Store.open(location);
    context.onTestFinished(() => store.close());
    const samples = async (query) =>
      (await store.results.list(1, { limit: 3, ...query })).map(({ sample }) => sample);
    expect(await samples({ entrant: 7, fault: 'crash' })).toEqual([5023]);
    expect(await samples({ lostByEntrant: 7 })).toEqual([5023]);
    expect(await samples({ entrant: 4, fault: 'any' })).toEqual([]);
    const after = { pairing: 0, sample: 4998, rotation: 1 };
    expect(await samples({ entrant: 7, result: 'win', after })).toEqual([4999, 5000, 5001]);
  });
});
