import { readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';
import { afterAll, beforeEach, expect, inject, it } from 'vitest';
import { ludusJson } from '../command.ts';
import { askPrometheus } from '../prometheus.ts';
import { BASES } from './build-images.ts';
import { clusterOf, expectProcessesToPlay, expectUndisturbed, slotsOf } from './evaluations.ts';
import { run } from './programs.ts';

const cwd = inject('checkout');
const env = {
  LUDUS_BASE: BASES.BASE,
  LUDUS_TOOLCHAINS_BASE: BASES.TOOLCHAINS_BASE,
  LUDUS_REDIS_IMAGE: 'stand-in/redis:local',
  LUDUS_POSTGRES_IMAGE: 'stand-in/postgres:local',
  LUDUS_PROMETHEUS_IMAGE: 'stand-in/prometheus:local',
};
const compose = (words, more = {}) =>
  run(`docker compose ${words}`, { cwd, env: { ...env, ...more } });
const secrets = () => parseEnv(readFileSync(path.join(cwd, '.env'), 'utf8'));
const client = () => ({
  LUDUS_SERVER: 'http://127.0.0.1:7700',
  LUDUS_TOKEN: secrets().LUDUS_ADMIN_TOKEN,
});

beforeEach(({ onTestFailed }) => {
  onTestFailed(async () => console.log(await compose('--profile processes logs --tail 20')));
});
afterAll(() => compose('--profile processes down --volumes'));

it('does not start without secrets', async () => {
  await expect(compose('config')).rejects.toThrow('run deploy/up');
});

it('starts with one command, with secrets that only their owner can read', async () => {
  // There is nothing to stand in for Grafana.
  const output = await run('deploy/up --scale worker=2 results worker prometheus', { cwd, env });
  expect(output).toContain('Ludus is at http://127.0.0.1:7700');
  expect(output).toContain('echo COMPOSE_PROFILES=processes >>.env');
  expect(statSync(path.join(cwd, '.env')).mode & 0o777).toBe(0o600);
  expect(new Set(Object.values(secrets())).size).toBe(6);
  await expect.poll(() => slotsOf(client())).toHaveLength(2);
});

it('has Prometheus scrape every replica', async () => {
  const scraped = () => askPrometheus('http://127.0.0.1:9090', 'sort(sum by (job) (up))');
  await expect.poll(scraped).toEqual([1, 1, 2]);
});

it('gives workers neither the admin token nor the database', async () => {
  const environment = await compose('exec -T worker env');
  expect(environment).toContain(secrets().LUDUS_WORKER_TOKEN);
  expect(environment).not.toContain(secrets().LUDUS_ADMIN_TOKEN);
  expect(environment).not.toContain(secrets().LUDUS_DATABASE_PASSWORD);
  expect(await compose('exec -T worker id -u')).toBe('1000');
});

it('gives the local digest while workers come and go', async () => {
  const scale = (count) => async () => {
    await compose(`up --wait --no-deps --scale worker=${count} worker`);
    await expect.poll(() => slotsOf(client())).toHaveLength(count);
  };
  await expectUndisturbed(client(), scale(3), scale(1));
});

it.each([
  { LUDUS_WORKER_CPUS: '1.5', LUDUS_WORKER_MEMORY: '4g' },
  { LUDUS_WORKER_CPUS: '2', LUDUS_WORKER_MEMORY: '1g' },
])('makes one slot where there were two, with %o', async (limits) => {
  await compose('up --wait --no-deps worker');
  await expect.poll(() => slotsOf(client())).toEqual([2]);
  await compose('up --wait --no-deps worker', limits);
  await expect.poll(() => slotsOf(client())).toEqual([1]);
});

it('builds and plays processes on the image with the toolchains', async () => {
  await compose('up --wait --no-deps process-worker');
  const runners = async () => (await clusterOf(client())).workers.flatMap((each) => each.runners);
  const languages = ['c', 'cpp', 'go', 'java', 'javascript', 'make', 'python', 'rust'];
  await expect
    .poll(runners)
    .toEqual(expect.arrayContaining(languages.map((name) => `bubblewrap:${name}`)));
  await expectProcessesToPlay(client(), ['python', 'java']);
});

it('restores a backup as docs/operating/operations.md says', async () => {
  const manual = readFileSync(path.join(cwd, 'docs', 'operating', 'operations.md'), 'utf8');
  const [backup, restore] = /```sh\n(.*?)```/s.exec(manual)[1].split('\n\n');
  const evaluations = () => clusterOf(client(), 'evaluations');
  const before = await evaluations();
  await run(['sh', '-ec', backup], { cwd, env });
  await ludusJson('run fruitbots --matches 6', { env: client() });
  await run(['sh', '-ec', restore], { cwd, env });
  await expect.poll(evaluations).toEqual(before);
  expect((await ludusJson('run fruitbots --matches 6', { env: client() })).matches).toBe(6);
});

it('keeps its secrets and results when it is taken down and started again', async () => {
  const state = async () => [secrets(), await clusterOf(client(), 'evaluations')];
  const before = await state();
  await compose('--profile processes down');
  await run('deploy/up coordinator', { cwd, env });
  expect(await state()).toEqual(before);
});
