import { SIZES, openCluster } from '#test/stand-ins.ts';
import { allPages } from '@ludus/contracts';
import { tournament } from '@ludus/evaluations';
import { makeReplayFile } from '@ludus/match/node';
import { describe, test } from 'vitest';
import { identify } from '../../evaluations/src/kinds/plans.ts';

const [A, B, C] = ['random', 'nearest', 'planner'].map((name) => `builtin:${name}`);

/** Each match follows from its seed and the bots by seat, and its replay names both. */
async function work(job) {
  const { kind, ticket, bots, firstSample } = job;
  const sender = { ticket, worker: 'stand-in' };
  if (kind === 'check')
    return [
      {
        ...sender,
        kind: 'checked',
        problem: null,
        checks: bots.map(() => ({ problem: null, buildOutput: '' })),
      },
    ];
  const matches =
    kind === 'listed'
      ? job.runs.flatMap(({ seeds }) => seeds.map((seed) => [seed, 0]))
      : Array.from({ length: job.samples }, (_, offset) =>
          bots.map((_, rotation) => [firstSample + offset, rotation]),
        ).flat();
  const [results, replays] = [[], []];
  for (const [seed, rotation] of matches) {
    const seated = bots.map((_, seat) => bots[(seat + rotation) % bots.length].hash.slice(0, 6));
    const winner = (parseInt(seated[0], 16) + seed) % bots.length;
    const seats = seated.map((_, seat) => ({
      rank: seat === winner ? 1 : 2,
      score: 0,
      fault: null,
      substitutions: 0,
    }));
    results.push({
      seed,
      turns: 1,
      actionHash: seated.join(''),
      chanceHash: seed.toString(16),
      seats,
    });
    replays.push(JSON.stringify({ format: 1, turns: [[seed, seated.join('')]] }));
  }
  const file = (await makeReplayFile(replays)).toString('base64');
  return [{ ...sender, kind: 'played', results, replays: file, playMs: 50 * results.length }];
}

async function open(context, locate, worker = work) {
  const cluster = await openCluster(context, await locate());
  const { jobs } = await cluster.addWorker({ work: worker });
  const finish = async (started) => cluster.until((await started).id, 'finished');
  const run = (more) => finish(cluster.api.submit({ game: 'fruitbots', seed: 1, ...more }));
  return { ...cluster, jobs, finish, run };
}

async function expectOwnReplays({ expect }, api, id) {
  for await (const page of allPages((query) => api.listMatches(id, query))) {
    for (const match of page)
      expect((await api.getReplay(match.id)).turns).toEqual([[match.seed, match.actionHash]]);
  }
}

describe.concurrent.each(SIZES.filter(({ available }) => available))('on $name', ({ locate }) => {
  test('a new bot plays only its own matches, wherever it is in the list', async (context) => {
    const { expect } = context;
    const { api, run, jobs } = await open(context, locate);
    const first = await run({ bots: [A, B], matches: 40 });
    jobs.length = 0;
    const second = await run({ bots: [B, C, A], matches: 120 });
    expect([first.reused, second.reused]).toEqual([0, 40]);
    expect(jobs.every(({ bots }) => bots.some(({ name }) => name === 'planner'))).toBe(true);

    await api.deleteEvaluation(first.id);
    await expectOwnReplays(context, api, second.id);
    const fresh = await run({ bots: [B, C, A], matches: 120, fresh: true });
    expect([fresh.reused, fresh.summary]).toEqual([0, second.summary]);
  });

  test('reuses nothing after a change to anything that a bot or the referee can see', async (context) => {
    const { run } = await open(context, locate);
    const reused = async (more) => (await run({ bots: [A, B], matches: 2, ...more })).reused;
    for (const change of [
      {},
      { seed: 2 },
      { options: { size: 'medium' } },
      { moveMs: 77 },
      { onIllegal: 'substitute' },
    ])
      context.expect(await reused(change)).toBe(0);
    context.expect(await reused({ bots: [{ bot: A, name: 'renamed' }, B], matches: 6 })).toBe(2);
  });

  test('a stored result counts once, even for a bot that is entered twice', async (context) => {
    const { run } = await open(context, locate);
    await run({ bots: [A, B], matches: 10 });
    context.expect((await run({ bots: [A, A, B], matches: 30 })).reused).toBe(10);
  });

  test('fills just the gaps of a run that was cancelled', async (context) => {
    const { expect } = context;
    let lossy = true;
    const cluster = await open(context, locate, (job) =>
      lossy && job.firstSample === 1 ? [] : work(job),
    );
    const request = { game: 'fruitbots', seed: 1, bots: [A, B], matches: 60 };
    const { id } = await cluster.api.submit(request);
    await expect.poll(async () => (await cluster.api.getProgress(id)).played).toBe(58);
    await cluster.api.cancel(id);
    lossy = false;
    expect((await cluster.run(request)).reused).toBe(58);
  });

  test('a table is the same when everyone moves along, but not in another order', async (context) => {
    const { api, run } = await open(context, locate);
    const add = async (name) => {
      const files = [{ path: 'bot.js', bytes: Buffer.from(`export const act = () => '${name}';`) }];
      await api.uploadBot({
        game: 'uno',
        files,
        settings: { name, runner: 'isolate', protocol: 'json' },
      });
    };
    for (const name of 'abc') await add(name);
    const table = (bots, more) => run({ game: 'uno', bots, matches: 18, ...more });
    await table(['a', 'b', 'c']);
    const again = await table(['c', 'b', 'a']);
    context
      .expect([again.reused, again.summary])
      .toEqual([18, (await table(['c', 'b', 'a'], { fresh: true })).summary]);
    await expectOwnReplays(context, api, again.id);
  });

  test('a judging reuses its odd last game, and a tournament does not take that for a sample', async (context) => {
    const { api, run, finish } = await open(context, locate);
    const judge = () =>
      finish(
        api.judge({
          game: 'fruitbots',
          seed: 1,
          bots: [A],
          against: [B],
          need: { wins: 3, games: 5 },
        }),
      );
    const found = [await judge(), await judge(), await run({ bots: [A, B], matches: 8 })];
    context.expect(found.map(({ reused }) => reused)).toEqual([0, 5, 4]);
    await expectOwnReplays(context, api, found[1].id);
  });

  test('a list reuses lines until the first whose seed or options differ', async (context) => {
    const { api, finish } = await open(context, locate);
    const reused = async (...lines) => {
      const text = lines.map((line) => JSON.stringify({ bots: [A, B], ...line })).join('\n');
      return (await finish(api.submitList({ game: 'fruitbots' }, [Buffer.from(text)]))).reused;
    };
    const found = [
      await reused({ seed: 5 }, { seed: 6 }, { seed: 7 }),
      await reused({ seed: 5 }, { seed: 6 }, { seed: 8 }),
      await reused({ seed: 5 }, { seed: 6, options: { size: 'medium' } }),
      await reused({ seed: 5, bots: [B, A] }),
    ];
    context.expect(found).toEqual([0, 2, 1, 0]);
  });
});

test('a bot behind a URL has no identity, and parameters are part of one', ({ expect }) => {
  const entrants = [
    { hash: 'a', runner: 'isolate' },
    { hash: 'b', runner: 'isolate' },
    { hash: 'b', runner: 'isolate', parameters: { depth: 2 } },
    { hash: 'c', runner: 'url' },
  ];
  const spec = {
    kind: 'tournament',
    seed: 1,
    seedRule: 'standard',
    conditions: { options: {} },
    entrants,
  };
  const pairings = [1, 2, 3].map((other, pairing) => ({
    pairing,
    members: [0, other],
    samples: 1,
  }));
  const [plain, tuned, remote] = identify({ kind: tournament, spec }, pairings).map(
    ({ identity }) => identity,
  );
  expect([plain, tuned, remote]).toEqual([expect.any(String), expect.any(String), null]);
  expect(tuned).not.toBe(plain);
});
