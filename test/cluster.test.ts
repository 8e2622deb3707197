// Each service is a process of its own, on real Redis and PostgreSQL.

import { describe, expect, it, onTestFinished } from 'vitest';
import {
  freshPostgres,
  freshRedis,
  hasPostgres,
  hasRedis,
  queryPostgres,
  withRedis,
} from './backends.ts';
import { hostsOf, ludus, ludusJson, metric, start, startService, stillRunning } from './command.ts';
import { tempFolder } from './files.ts';
import { cuttableLink } from './ports.ts';

const MATCHES = 4000;
const RUN = `run fruitbots builtin:random builtin:nearest --matches ${MATCHES}`;
const TOKEN = 'cluster-token';

let alone;
const digestAlone = async () => (await (alone ??= ludusJson(`${RUN} --jobs 2`))).digest;

async function service(command, env) {
  const started = await startService(command, { env });
  onTestFinished(() => started.stop('SIGKILL'));
  return started;
}

const countResults = async (database) =>
  Number((await queryPostgres(database, 'select count(*) from results'))[0].count);

/** 1 while a worker that has only checked the bots plays its first batch. */
const busyAfterCheck = async (worker) =>
  (await metric(worker, 'ludus_worker_jobs_total')) *
  (await metric(worker, 'ludus_worker_slots_busy'));

async function startCluster({ redisUrl = undefined, workers = 1 } = {}) {
  const redis = { LUDUS_REDIS_URL: redisUrl ?? (await freshRedis()) };
  const database = await freshPostgres();
  const inner = { ...redis, LUDUS_DATABASE_URL: database, LUDUS_ADMIN_TOKEN: TOKEN };
  // Together, so that both try to create the schema.
  const [coordinator, results] = await Promise.all([
    service('coordinator', inner),
    service('results', inner),
  ]);
  const client = { LUDUS_SERVER: coordinator.url, LUDUS_TOKEN: TOKEN };
  const addWorker = (flags = '') => service(`worker --jobs 1${flags}`, { ...redis, ...client });
  const stored = () => countResults(database);
  return {
    coordinator,
    results,
    inner,
    client,
    database,
    stored,
    addWorker,
    workers: await Promise.all(Array.from({ length: workers }, () => addWorker())),
  };
}

async function expectWhole({ stored }, ended) {
  const { status, stdout, stderr } = await ended;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ matches: MATCHES, digest: await digestAlone() });
  expect(await stored()).toBe(MATCHES);
}

const readiness = async ({ url }) => (await fetch(`${url}/readyz`)).status;

describe.runIf(hasRedis && hasPostgres)('a cluster', () => {
  it('gives the digest of a laptop though one of two workers is killed midway', async () => {
    const cluster = await startCluster({ workers: 2 });
    const [victim, survivor] = cluster.workers;
    const run = start(`${RUN} --json`, { env: cluster.client });
    await expect
      .poll(
        async () =>
          (await metric(victim, 'ludus_matches_played_total')) > 100 &&
          (await metric(victim, 'ludus_worker_slots_busy')),
      )
      .toBe(1);
    const hosts = hostsOf(victim.pid);
    await victim.stop('SIGKILL');

    await expectWhole(cluster, run.ended);
    expect(
      await queryPostgres(cluster.database, 'select distinct worker from results'),
    ).toHaveLength(2);
    expect(await metric(cluster.results, 'ludus_matches_stored_total')).toBe(MATCHES);
    expect([hosts.length, stillRunning(hosts)]).toEqual([1, []]);
    for (const each of [survivor, cluster.results, cluster.coordinator]) {
      expect(await readiness(each)).toBe(200);
      expect((await each.stop()).status).toBe(0);
    }
  });

  it('loses nothing when Redis goes away and comes back empty', async () => {
    const redisUrl = await freshRedis();
    const link = await cuttableLink(redisUrl);
    onTestFinished(link.cut);
    const cluster = await startCluster({ redisUrl: link.url });
    const run = start(`${RUN} --json`, { env: cluster.client });
    await expect.poll(cluster.stored).toBeGreaterThan(0);

    link.cut();
    for (const each of [cluster.coordinator, cluster.results, ...cluster.workers])
      await expect.poll(() => readiness(each)).toBe(503);
    expect(await ludus(RUN, { env: cluster.client })).toMatchObject({
      status: 4,
      stderr: expect.stringContaining('cannot use Redis'),
    });
    await withRedis(redisUrl, (redis) => redis.flushdb());
    await link.mend();
    await expectWhole(cluster, run.ended);
  });

  it('ends a command with status 4 when the coordinator stays away, and resumes later', async () => {
    const cluster = await startCluster();
    const run = start(RUN, { env: cluster.client });
    await expect.poll(cluster.stored).toBeGreaterThan(0);
    await Promise.all([cluster.coordinator.stop('SIGKILL'), cluster.results.stop('SIGKILL')]);
    expect(await run.ended).toMatchObject({
      status: 4,
      stdout: '',
      stderr: expect.stringMatching(/cannot use the server.*evaluations resume/),
    });

    await service(`serve --jobs 0 --port ${new URL(cluster.coordinator.url).port}`, cluster.inner);
    await expectWhole(cluster, ludus('evaluations resume --json', { env: cluster.client }));
  });

  it('waits for a worker, which on SIGTERM finishes its batch, or after its grace leaves it to another', async () => {
    const cluster = await startCluster({ workers: 0 });
    const cwd = tempFolder({
      'slow.js':
        'function make_move() { var from = Date.now(); while (Date.now() - from < 1000); }',
    });
    const run = start('run fruitbots slow.js builtin:random --matches 6 --json', {
      cwd,
      env: cluster.client,
    });
    await expect.poll(() => run.output.stderr).toContain('no workers');

    const patient = await cluster.addWorker();
    await expect.poll(() => busyAfterCheck(patient)).toBe(1);
    expect((await patient.stop()).status).toBe(0);
    await expect.poll(cluster.stored).toBe(2);

    const hasty = await cluster.addWorker(' --grace 1ms');
    await expect.poll(() => metric(hasty, 'ludus_worker_slots_busy')).toBe(1);
    expect(await hasty.stop()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('out of time'),
    });
    await cluster.addWorker();
    expect(JSON.parse((await run.ended).stdout).matches).toBe(6);
    expect(
      await queryPostgres(
        cluster.database,
        'select distinct attempt > 1 as again from results order by 1',
      ),
    ).toEqual([{ again: false }, { again: true }]);
  });

  it('blames no bot for a worker whose token has been changed', async () => {
    const { inner, coordinator, workers } = await startCluster();
    await coordinator.stop();
    await service(`coordinator --port ${new URL(coordinator.url).port}`, {
      ...inner,
      LUDUS_ADMIN_TOKEN: 'new',
    });
    expect(await readiness(workers[0])).toBe(503);
    const env = { LUDUS_SERVER: coordinator.url, LUDUS_TOKEN: 'new' };
    expect(await ludus('run fruitbots', { env })).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/a worker cannot fetch a bot.*evaluations resume/),
    });
  });

  it('ends a worker whose Redis goes away while it drains', async () => {
    const link = await cuttableLink(await freshRedis());
    const cluster = await startCluster({ redisUrl: link.url, workers: 0 });
    const worker = await cluster.addWorker(' --grace 2s');
    const cwd = tempFolder({ 'loop.js': 'function make_move() { for (;;); }' });
    const run = start('run fruitbots loop.js loop.js', { cwd, env: cluster.client });
    await expect.poll(() => busyAfterCheck(worker)).toBe(1);
    const hosts = hostsOf(worker.pid);
    const ended = worker.stop();
    await expect.poll(() => worker.output.stdout).toContain('finishing the jobs');
    link.cut();
    await ended;
    await expect.poll(() => stillRunning(hosts)).toEqual([]);
    await run.stop('SIGKILL');
  });

  it('turns away a worker without the token', async () => {
    const { inner, coordinator } = await startCluster({ workers: 0 });
    const env = { LUDUS_REDIS_URL: inner.LUDUS_REDIS_URL, LUDUS_SERVER: coordinator.url };
    expect(await ludus('worker', { env })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('LUDUS_TOKEN'),
    });
  });
});

describe.runIf(hasRedis && hasPostgres)('ludus run with no server', () => {
  it('uses Redis and PostgreSQL when they are set, and survives the loss of Redis', async () => {
    const [redisUrl, database] = [await freshRedis(), await freshPostgres()];
    const link = await cuttableLink(redisUrl);
    const stored = () => countResults(database);
    const run = start(RUN, { env: { LUDUS_REDIS_URL: link.url, LUDUS_DATABASE_URL: database } });
    await expect.poll(stored).toBeGreaterThan(0);
    link.cut();
    expect(await run.ended).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/cannot use Redis.*evaluations resume/),
    });
    await expectWhole(
      { stored },
      ludus('evaluations resume --json', {
        env: { LUDUS_REDIS_URL: redisUrl, LUDUS_DATABASE_URL: database },
      }),
    );
  });
});
