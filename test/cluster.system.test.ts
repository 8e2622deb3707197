// Each service is a process of its own, on real Redis and PostgreSQL. The tests mostly wait out
// timeouts, so they run together, the longest wait first.

import { rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import pg from 'pg';
import { describe, it, vi } from 'vitest';
import which from 'which';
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

/** Enough to be still under way when a test has seen the first results. */
const MATCHES = 600;
const RUN = `run fruitbots builtin:random builtin:nearest --matches ${MATCHES}`;
const TOKEN = 'cluster-token';
const FIRST_COLUMN = 'import sys\nfor line in sys.stdin: print(1, flush=True)';

// Each starts up to six processes. With more at once, a busy machine ends none of them in time.
vi.setConfig({ maxConcurrency: 3 });

let alone;
const digestAlone = async () => (await (alone ??= ludusJson(`${RUN} --jobs 1`))).digest;

const countResults = async (database) =>
  Number((await queryPostgres(database, 'select count(*) from results'))[0].count);

/** 1 while a worker that has only checked the bots plays its first batch. In this order, since a job counts in one or the other. */
const busyAfterCheck = async (worker) =>
  (await metric(worker, 'ludus_worker_jobs_total')) *
  (await metric(worker, 'ludus_worker_slots_busy'));

/** With `apart`, the results service has a process of its own. */
async function startCluster({ onTestFinished }, { redisUrl = undefined, apart = false } = {}) {
  async function service(command, env) {
    // With no sandbox to look for, a service starts sooner.
    const started = await startService(command, { env: { LUDUS_SANDBOX: 'none', ...env } });
    onTestFinished(() => started.stop('SIGKILL'));
    return started;
  }
  const redis = { LUDUS_REDIS_URL: redisUrl ?? (await freshRedis()) };
  const database = await freshPostgres();
  const inner = { ...redis, LUDUS_DATABASE_URL: database, LUDUS_ADMIN_TOKEN: TOKEN };
  // Together, so that both try to create the schema.
  const [coordinator, results] = await Promise.all(
    (apart ? ['coordinator', 'results'] : ['serve --jobs 0']).map((name) => service(name, inner)),
  );
  const client = { LUDUS_SERVER: coordinator.url, LUDUS_TOKEN: TOKEN };
  return {
    coordinator,
    results,
    redis,
    client,
    database,
    stored: () => countResults(database),
    addWorker: (flags = '', env = {}) =>
      service(`worker --jobs 1${flags}`, { ...redis, ...client, ...env }),
    restart: (env = {}) =>
      service(`serve --jobs 0 --port ${new URL(coordinator.url).port}`, { ...inner, ...env }),
  };
}

async function expectWhole({ expect }, { stored }, ended) {
  const { status, stdout, stderr } = await ended;
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ matches: MATCHES, digest: await digestAlone() });
  expect(await stored()).toBe(MATCHES);
}

const readiness = async ({ url }) => (await fetch(`${url}/readyz`)).status;

describe.runIf(hasRedis && hasPostgres).concurrent('a cluster', () => {
  it('ends a command with status 4 when the coordinator stays away, and resumes later', async (context) => {
    const { expect } = context;
    const cluster = await startCluster(context);
    await cluster.addWorker();
    const run = start(RUN, { env: cluster.client });
    await expect.poll(cluster.stored).toBeGreaterThan(0);
    await cluster.coordinator.stop('SIGKILL');
    expect(await run.ended).toMatchObject({
      status: 4,
      stdout: '',
      stderr: expect.stringMatching(/cannot use the server.*evaluations resume/),
    });

    await cluster.restart();
    const resumed = ludus('evaluations resume --json', { env: cluster.client });
    await expectWhole(context, cluster, resumed);
  });

  it('gives the digest of a laptop though one of two workers is killed midway', async (context) => {
    const { expect } = context;
    const cluster = await startCluster(context, { apart: true });
    const victim = await cluster.addWorker();
    const run = start(`${RUN} --json`, { env: cluster.client });
    await expect.poll(cluster.stored).toBeGreaterThan(0);
    await expect.poll(() => metric(victim, 'ludus_worker_slots_busy')).toBe(1);
    const hosts = hostsOf(victim.pid);
    await victim.stop('SIGKILL');
    const survivor = await cluster.addWorker();

    await expectWhole(context, cluster, run.ended);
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

  it('waits for a worker, which on SIGTERM finishes its batch, or after its grace leaves it to another', async (context) => {
    const { expect } = context;
    const cluster = await startCluster(context);
    // The bot answers only while this file exists, so a batch lasts for as long as the test needs.
    const go = path.join(tempFolder(), 'go');
    const cwd = tempFolder({
      'held.js': `const answer = () => require('fs').existsSync(${JSON.stringify(go)}) ? console.log(1) : setTimeout(answer, 100);
        process.stdin.on('data', answer);`,
    });
    const run = start('run connect4 held.js builtin:random --matches 4 --move-ms 180000 --json', {
      cwd,
      env: cluster.client,
    });
    await expect.poll(() => run.output.stderr).toContain('no workers');

    const patient = await cluster.addWorker(' --grace 3m');
    await expect.poll(() => busyAfterCheck(patient)).toBe(1);
    const ended = patient.stop();
    const draining = () => patient.logs().find(({ msg }) => msg.startsWith('finishing the jobs'));
    await expect.poll(draining).toBeDefined();
    expect(draining().jobs).toBe(1);
    writeFileSync(go, '');
    expect((await ended).status).toBe(0);
    await expect.poll(cluster.stored).toBe(2);
    rmSync(go);

    const hasty = await cluster.addWorker(' --grace 1ms');
    await expect.poll(() => metric(hasty, 'ludus_worker_slots_busy')).toBe(1);
    expect(await hasty.stop()).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('out of time'),
    });
    writeFileSync(go, '');
    await cluster.addWorker();
    expect(JSON.parse((await run.ended).stdout).matches).toBe(4);
    const again = 'select distinct attempt > 1 as again from results order by 1';
    expect(await queryPostgres(cluster.database, again)).toEqual([
      { again: false },
      { again: true },
    ]);
  });

  it('loses nothing when Redis goes away and comes back empty, and a worker can end without it', async (context) => {
    const { expect } = context;
    const redisUrl = await freshRedis();
    const link = await cuttableLink(redisUrl);
    context.onTestFinished(link.cut);
    const cluster = await startCluster(context, { redisUrl: link.url, apart: true });
    const worker = await cluster.addWorker(' --grace 1s');
    const run = start(`${RUN} --json`, { env: cluster.client });
    await expect.poll(cluster.stored).toBeGreaterThan(0);

    link.cut();
    for (const each of [cluster.coordinator, cluster.results, worker])
      await expect.poll(() => readiness(each)).toBe(503);
    expect(await ludus(RUN, { env: cluster.client })).toMatchObject({
      status: 4,
      stderr: expect.stringContaining('cannot use Redis'),
    });
    await withRedis(redisUrl, (redis) => redis.flushdb());
    await link.mend();
    await expectWhole(context, cluster, run.ended);

    const cwd = tempFolder({ 'loop.js': 'function make_move() { for (;;); }' });
    const jobsBefore = await metric(worker, 'ludus_worker_jobs_total');
    const endless = start('run fruitbots loop.js loop.js', { cwd, env: cluster.client });
    await expect.poll(() => busyAfterCheck(worker)).toBeGreaterThan(jobsBefore);
    const hosts = hostsOf(worker.pid);
    const ended = worker.stop();
    await expect.poll(() => worker.output.stdout).toContain('finishing the jobs');
    link.cut();
    await Promise.all([ended, endless.stop('SIGKILL')]);
    await expect.poll(() => stillRunning(hosts)).toEqual([]);
  });

  it('turns away a worker without the token, and blames no bot for one whose token has been changed', async (context) => {
    const { expect } = context;
    const { coordinator, redis, addWorker, restart } = await startCluster(context);
    const server = { LUDUS_SERVER: coordinator.url };
    expect(await ludus('worker', { env: { ...redis, ...server } })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('LUDUS_TOKEN'),
    });

    const worker = await addWorker();
    await coordinator.stop();
    await restart({ LUDUS_ADMIN_TOKEN: 'new' });
    expect(await readiness(worker)).toBe(503);
    expect(await ludus(RUN, { env: { ...server, LUDUS_TOKEN: 'new' } })).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/a worker cannot fetch a bot.*evaluations resume/),
    });
  });

  it("leaves connections for others while an admin's many submissions wait for the database", async (context) => {
    const { coordinator, database } = await startCluster(context);
    const holder = new pg.Client(database);
    await holder.connect();
    context.onTestFinished(() => holder.end());
    await holder.query('begin; lock table pairing_members');
    const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
    const call = async (more) =>
      (await fetch(`${coordinator.url}/api/v1/evaluations`, { headers, ...more })).status;
    const body = JSON.stringify({ game: 'fruitbots', bots: [], matches: 6 });
    const submissions = Array.from({ length: 20 }, () => call({ method: 'POST', body }));
    const blocked =
      "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
    await context.expect
      .poll(async () => (await queryPostgres(database, blocked)).length)
      .toBeGreaterThanOrEqual(4);
    context.expect(await call()).toBe(200);
    context.expect(await queryPostgres(database, blocked)).toHaveLength(4);
    await holder.query('commit');
    context.expect(new Set(await Promise.all(submissions))).toEqual(new Set([201]));
  });

  it('keeps a process bot waiting for a worker that can run it, while isolates play', async (context) => {
    const { expect } = context;
    const cluster = await startCluster(context);
    // It finds what starts a process, and no Python.
    const PATH = tempFolder();
    symlinkSync(which.sync('perl'), path.join(PATH, 'perl'));
    const plain = await cluster.addWorker('', { PATH });
    await expect.poll(() => metric(cluster.coordinator, 'ludus_workers')).toBe(1);
    const options = { cwd: tempFolder({ 'first.py': FIRST_COLUMN }), env: cluster.client };
    const waiting = start('run connect4 first.py builtin:random --matches 4 --json', options);
    await expect.poll(() => waiting.output.stderr).toContain('no worker can run python bots');
    await expect.poll(() => metric(cluster.coordinator, 'ludus_evaluations_waiting')).toBe(1);
    await ludusJson('run connect4 builtin:random builtin:random --matches 2', options);

    const able = await cluster.addWorker();
    const { matches, standings } = JSON.parse((await waiting.ended).stdout);
    expect([matches, standings.map(({ faults }) => faults.crash)]).toEqual([4, [0, 0]]);
    const played = (worker) => metric(worker, 'ludus_matches_played_total');
    expect([await played(plain), await played(able)]).toEqual([2, 4]);
    expect(
      cluster.coordinator.logs().filter(({ reason }) => reason?.includes('can run')),
    ).toMatchObject([{ reason: expect.stringMatching(/python bots.*PROFILES=processes/) }]);
  });

  it('of one `ludus run` uses Redis and PostgreSQL when they are set, and survives the loss of Redis', async (context) => {
    const { expect } = context;
    const [redisUrl, database] = [await freshRedis(), await freshPostgres()];
    const link = await cuttableLink(redisUrl);
    const stored = () => countResults(database);
    const env = { LUDUS_REDIS_URL: redisUrl, LUDUS_DATABASE_URL: database };
    const run = start(`${RUN} --jobs 1`, { env: { ...env, LUDUS_REDIS_URL: link.url } });
    await expect.poll(stored).toBeGreaterThan(0);
    link.cut();
    expect(await run.ended).toMatchObject({
      status: 4,
      stderr: expect.stringMatching(/cannot use Redis.*evaluations resume/),
    });
    await expectWhole(context, { stored }, ludus('evaluations resume --json', { env }));
  });
});
