// Breaks every part of a cluster, in a seeded order, while it plays. `npm run test:chaos` runs the long
// form. LUDUS_TEST_SEED chooses another order, and LUDUS_TEST_STAND_INS puts so many slots of the benchmark's
// stand-ins in the workers' place.

import { createRandom } from '@ludus/match';
import { spawnSync } from 'node:child_process';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import which from 'which';
import { readRows, withRedis } from './backends.ts';
import { ludusJson, start, startService } from './command.ts';
import { tempFolder } from './files.ts';
import { cuttableLink } from './ports.ts';
import { localPostgres, localRedis } from './servers/local.ts';

const DEEP = Boolean(process.env.LUDUS_TEST_DEEP);
const SEED = Number(process.env.LUDUS_TEST_SEED ?? 1);
const STAND_IN_SLOTS = Number(process.env.LUDUS_TEST_STAND_INS ?? 0);
const [MATCHES, ROUNDS] = DEEP ? [100_000 + 1000 * STAND_IN_SLOTS, 3] : [1500, 1];
const PATIENCE = { timeout: DEEP ? 1_800_000 : 170_000, interval: 100 };
const BOTS = ['builtin:random', 'builtin:nearest'];
const LOCAL_MATCHES = DEEP ? 10_000 : MATCHES;
const runOf = (matches) => `run fruitbots ${BOTS.join(' ')} --matches ${matches}`;
const RUN = runOf(LOCAL_MATCHES);

const runs = {};
const undisturbed = async (matches) => (await (runs[matches] ??= ludusJson(runOf(matches)))).digest;

/** Half of the slots. */
async function startStandIns(redisUrl, matchMs) {
  const { startWorkers } = await import('../bench/services.js');
  const { bundle } = await import('../bench/source.js');
  const script = await bundle('stand-in-workers.js', tempFolder());
  return startWorkers(script, redisUrl, STAND_IN_SLOTS / 2, matchMs);
}

/** Servers of its own, which the services reach through proxies. */
async function openCluster(standInMatchMs = 250) {
  const [redis, postgres] = await Promise.all([localRedis(), localPostgres()]);
  const [toRedis, toPostgres] = await Promise.all([redis.url, postgres.url].map(cuttableLink));
  const env = {
    LUDUS_SANDBOX: 'none',
    LUDUS_REDIS_URL: toRedis.url,
    LUDUS_DATABASE_URL: toPostgres.url,
  };
  const started = [];
  onTestFinished(async () => {
    await Promise.all(started.map((service) => service.stop('SIGKILL')));
    for (const link of [toRedis, toPostgres]) link.cut();
    await Promise.all([redis.stop(), postgres.stop()]);
  });
  const own = (service) => started.push(service) && service;
  const launch = async (command) => own(await startService(command, { env }));
  let [coordinator, results] = await Promise.all(['coordinator', 'results'].map(launch));
  const { url } = coordinator;
  const addWorker = async () =>
    STAND_IN_SLOTS
      ? own(await startStandIns(toRedis.url, standInMatchMs))
      : launch(`worker --jobs 1 --server ${url}`);
  const workers = await Promise.all([addWorker(), addWorker()]);
  const frozen = [];

  const cutting = (link) => async () => {
    link.cut();
    await sleep(1500);
    await link.mend();
  };
  /** Stops a second replica at a moment when it holds a lock, and leaves it so. */
  const freezing = (command) => async () => {
    const { pid } = await launch(command);
    const stuck =
      "pg_stat_activity where state = 'idle in transaction' and backend_xid is not null and now() - state_change between '0.2s' and '1s'";
    async function isCaught() {
      process.kill(pid, 'SIGSTOP');
      await sleep(250);
      return (await count(stuck)) > 0 || !process.kill(pid, 'SIGCONT');
    }
    await vi.waitUntil(isCaught, { ...PATIENCE, interval: 20 });
  };
  // Each of these is waited out for a quarter or half of a minute.
  const slowFaults = {
    'freeze a coordinator': freezing('coordinator'),
    'freeze a results service': freezing('results'),
    'silence Redis': toRedis.silence,
  };
  const faults = {
    async 'kill a worker'() {
      await workers.shift().stop('SIGKILL');
      workers.push(await addWorker());
    },
    // The one before wakes up and reports what others have long since played. The last never does.
    async 'freeze a worker'() {
      for (const { pid } of frozen.splice(0)) process.kill(pid, 'SIGCONT');
      frozen.push(workers.shift());
      process.kill(frozen[0].pid, 'SIGSTOP');
      workers.push(await addWorker());
    },
    async 'kill the coordinator'() {
      await coordinator.stop('SIGKILL');
      coordinator = await launch(`coordinator --port ${new URL(url).port}`);
    },
    async 'kill the results service'() {
      await results.stop('SIGKILL');
      results = await launch('results');
    },
    'restart Redis': redis.crash,
    'flush Redis': () => withRedis(redis.url, (client) => client.flushall()),
    'restart PostgreSQL': postgres.crash,
    'cut the way to Redis': cutting(toRedis),
    'cut the way to PostgreSQL': cutting(toPostgres),
  };

  async function ask(route, body = undefined, key = '') {
    const headers = { 'content-type': 'application/json', 'idempotency-key': key };
    const request = body && { method: 'POST', body: JSON.stringify(body), headers };
    const attempt = async () => {
      const response = await fetch(`${url}/api/v1/${route}`, request);
      if (!response.ok) throw new Error(await response.text());
      return response.json();
    };
    return vi.waitFor(attempt, PATIENCE);
  }
  async function count(rows) {
    const client = new pg.Client(postgres.url);
    await client.connect();
    const answer = await client.query(`select count(*) from ${rows}`).finally(() => client.end());
    return Number(answer.rows[0].count);
  }
  return { faults, slowFaults, ask, count };
}

const REQUEST = { game: 'fruitbots', bots: BOTS, matches: MATCHES, fresh: true };

/** Stand-ins give the same results however long they take. */
async function undisturbedOnStandIns() {
  const { ask } = await openCluster(1);
  const { id } = await ask('evaluations', REQUEST, 'undisturbed');
  const hasEnded = async () => (await ask(`evaluations/${id}/progress`)).status !== 'running';
  await vi.waitUntil(hasEnded, PATIENCE);
  return (await ask(`evaluations/${id}`)).summary.digest;
}

const hasServers = which.sync('redis-server', { nothrow: true }) !== null;

it.runIf(hasServers || process.env.CI)(
  'ends by itself with the digest of an undisturbed run, whatever fails',
  { timeout: 2 * PATIENCE.timeout },
  async () => {
    const digest = await (STAND_IN_SLOTS ? undisturbedOnStandIns() : undisturbed(MATCHES));
    const { faults, slowFaults, ask, count } = await openCluster();
    const random = createRandom(SEED, 0);
    const plan = Array.from({ length: ROUNDS }, () => Object.keys(faults))
      .flat()
      .concat(DEEP ? Object.keys(slowFaults) : [])
      .map((name) => [random(), name])
      .sort(([one], [other]) => one - other)
      .map(([, name]) => name);

    const ids = [];
    const submit = async () => ids.push((await ask('evaluations', REQUEST, `#${ids.length}`)).id);
    /** Every fault must meet matches under way, so a short evaluation is followed by another. */
    async function isPlaying(share) {
      const { status, played } = await ask(`evaluations/${ids.at(-1)}/progress`);
      expect(['running', 'finished']).toContain(status);
      if (status === 'running' && (DEEP || played < MATCHES / 2)) return played > share * MATCHES;
      await submit();
      return false;
    }
    await submit();
    for (const [step, name] of plan.entries()) {
      await vi.waitUntil(() => isPlaying(DEEP ? (0.8 * step) / plan.length : 0), PATIENCE);
      if (DEEP) console.log(name);
      await { ...faults, ...slowFaults }[name]();
    }

    for (const id of ids) {
      const hasEnded = async () => (await ask(`evaluations/${id}/progress`)).status !== 'running';
      await vi.waitUntil(hasEnded, PATIENCE);
      expect(await ask(`evaluations/${id}`), plan.join(', ')).toMatchObject({
        status: 'finished',
        played: MATCHES,
        summary: { digest, matches: MATCHES },
      });
    }
    expect(await count('results')).toBe(ids.length * MATCHES);
    if (DEEP) expect(ids).toHaveLength(1);
  },
);

describe.skipIf(STAND_IN_SLOTS)(
  'a local run resumes to the same digest',
  { timeout: 2 * PATIENCE.timeout },
  () => {
    const resume = (cwd) => ludusJson('evaluations resume', { cwd });

    it.runIf(DEEP)('after SIGKILL, again and again', async () => {
      const cwd = tempFolder();
      const played = async () =>
        (
          await readRows({ dataFolder: path.join(cwd, '.ludus') }, 'select played from evaluations')
        )[0];
      for (const [kills, command] of [RUN, 'evaluations resume', 'evaluations resume'].entries()) {
        const run = start(command, { cwd });
        const isDue = async () =>
          expect((await played()).played).toBeGreaterThan((kills + 1) * 0.2 * LOCAL_MATCHES);
        await vi.waitFor(isDue, { ...PATIENCE, interval: 1000 });
        await run.stop('SIGKILL');
      }
      expect(await resume(cwd)).toMatchObject({
        matches: LOCAL_MATCHES,
        digest: await undisturbed(LOCAL_MATCHES),
      });
    });

    // The small disk is mounted in a namespace of its own.
    const NAMESPACE = ['--map-root-user', '--mount'];
    const canMount = spawnSync('unshare', [...NAMESPACE, 'true']).status === 0;

    it.runIf(canMount || process.env.CI)('after the disk has filled', async () => {
      const cwd = tempFolder();
      const script = `mkdir disk && mount -t tmpfs -o size=${DEEP ? 4 : 2}m none disk
      "$@" --data disk; status=$?; cp -r disk .ludus; exit $status`;
      const ludus = [process.execPath, path.resolve('bin/ludus.js'), ...RUN.split(' ')];
      const { status, stderr } = spawnSync(
        'unshare',
        [...NAMESPACE, 'sh', '-c', script, 'sh', ...ludus],
        {
          cwd,
          env: { PATH: process.env.PATH, LUDUS_SANDBOX: 'none' },
          encoding: 'utf8',
        },
      );
      expect([status, stderr]).toEqual([
        4,
        expect.stringMatching(/disk is full.*evaluations resume/),
      ]);
      const { matches } = await ludusJson('evaluations show', { cwd });
      expect(matches).toBeGreaterThan(0);
      expect(await resume(cwd)).toMatchObject({
        matches: LOCAL_MATCHES,
        digest: await undisturbed(LOCAL_MATCHES),
      });
    });
  },
);
