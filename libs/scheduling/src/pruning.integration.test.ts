import { readRows, runSql } from '#test/backends.ts';
import { openMortalCluster } from '#test/mortal-workers.ts';
import { SIZES } from '#test/stand-ins.ts';
import { describe, it } from 'vitest';
import { pruneReplays } from './pruning.ts';

async function open(context, size) {
  const cluster = await openMortalCluster(context, size);
  const { api, store, expect } = cluster;
  let faulty = false;
  cluster.addMortal({ before: () => faulty && 'fault' });
  return {
    ...cluster,
    async play(kind, more, withFaults = false) {
      faulty = withFaults;
      const id = await cluster.start(kind, more);
      return cluster.summaryOf(id).then(() => id);
    },
    /** Also checks the count against the files. */
    async pruneTo(budget) {
      while ((await pruneReplays(store, budget)).more);
      const stored =
        'select coalesce(sum(length(file)), 0) as bytes from replays where pairing >= 0';
      const bytes = Number((await readRows(cluster.location, stored))[0].bytes);
      expect([await store.batches.replayBytes(), bytes <= budget]).toEqual([bytes, true]);
      return bytes;
    },
    stateOf: (id) =>
      api.getReplay(`${id}-0-0-0`).then(
        async ({ logsDropped }) =>
          `${logsDropped ? 'moves' : 'all'} ${(await api.getLogs(`${id}-0-0-0`)).length}`,
        ({ message }) => (message.includes('removed to save space') ? 'gone' : message),
      ),
  };
}

describe.concurrent.each(SIZES)('on $name', (size) => {
  const test = it.runIf(size.available);

  test('drops logs before files, the oldest first, and what has a fault last', async (context) => {
    const { api, play, pruneTo, stateOf, expect } = await open(context, size);
    const ids = [];
    for (const seed of [1, 2, 3])
      ids.push(await play('tournament', { seed, matches: 2 }, seed === 1));
    const stages = [];
    for (let bytes = await pruneTo(Infinity); bytes > 0;) {
      bytes = await pruneTo(bytes - 1);
      stages.push((await Promise.all(ids.map(stateOf))).join(', '));
    }
    expect(stages).toEqual([
      'all 1, moves 0, all 1',
      'all 1, moves 0, moves 0',
      'all 1, gone, moves 0',
      'all 1, gone, gone',
      'moves 0, gone, gone',
      'gone, gone, gone',
    ]);
    for (const id of ids) expect((await api.listMatches(id, { limit: 9 })).items).toHaveLength(2);
  });

  test("spares the last hour's logs while older files are left", async (context) => {
    const { play, pruneTo, stateOf, location, expect } = await open(context, size);
    const old = await play('tournament', { matches: 2 });
    await runSql(location, 'update batches set stored_at = stored_at - 3600001');
    const recent = await play('tournament', { matches: 2, seed: 2 });
    await pruneTo((await pruneTo((await pruneTo(Infinity)) - 1)) - 1);
    expect([await stateOf(old), await stateOf(recent)]).toEqual(['gone', 'all 1']);
  });

  test('takes from the owner who holds most', async (context) => {
    const { play, pruneTo, stateOf, location, expect } = await open(context, size);
    const small = await play('tournament', { matches: 2 });
    const large = await play('tournament', { matches: 200, seed: 2 });
    await runSql(location, `update evaluations set owner = 'ada' where id = '${large}'`);
    // Batches are stored in any order, and it is the first match that is looked at.
    await runSql(
      location,
      'update batches set stored_at = stored_at + 60000 where first_sample > 0',
    );
    await pruneTo((await pruneTo(Infinity)) - 1);
    expect([await stateOf(small), await stateOf(large)]).toEqual(['all 1', 'moves 0']);
  });

  test('keeps build output, plays again what is gone, and counts no deleted evaluation', async (context) => {
    const { api, store, play, pruneTo, stateOf, expect } = await open(context, size);
    const judging = await play('judging');
    await pruneTo(0);
    expect((await store.checks.range(1, 0, 1)).get(0)).toEqual({
      problem: null,
      buildOutput: '',
    });
    const again = await play('judging');
    const [before, after] = [await api.getEvaluation(judging), await api.getEvaluation(again)];
    expect([after.reused, after.summary.digest]).toEqual([0, before.summary.digest]);
    expect(await stateOf(again)).toBe('all 1');
    await api.deleteEvaluation(again);
    expect(await pruneTo(Infinity)).toBe(0);
  });
});
