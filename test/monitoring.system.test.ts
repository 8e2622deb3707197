// The alert rules under promtool, and the dashboards against a real Prometheus that scrapes a real run.

import { spawn, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import which from 'which';
import { parse, parseAllDocuments } from 'yaml';
import { cluster } from '../deploy/grafana/src/cluster.ts';
import { ratings } from '../deploy/grafana/src/ratings.ts';
import { freshRedis, hasRedis } from './backends.ts';
import { ludusJson, start, startService } from './command.ts';
import { tempFolder } from './files.ts';
import { freePort } from './ports.ts';
import { askPrometheus } from './prometheus.ts';

const hasPrometheus = which.sync('promtool', { nothrow: true }) !== null;
if (!hasPrometheus && process.env.CI) throw new Error('In CI, the alert rules need Prometheus.');
if (!hasPrometheus) console.warn('Skipping the tests of alerts. To run them, install Prometheus.');

const FOLDER = path.join(import.meta.dirname, '..', 'deploy', 'prometheus');
const read = (file) => parse(readFileSync(path.join(FOLDER, file), 'utf8'));
const [{ rules }] = read('rules.yml').groups;
const DASHBOARDS = { cluster: cluster.build(), ratings: ratings.build() };

const PRIVATE = {
  LUDUS_READING: 'token',
  LUDUS_ADMIN_TOKEN: 'the-admin',
  LUDUS_METRICS_TOKEN: 'the-scraper',
};

function queryOfScaler(component) {
  const file = path.join(FOLDER, '..', '..', 'k8s', 'components', component, 'scaler.yaml');
  const [scaler] = parseAllDocuments(readFileSync(file, 'utf8'));
  return scaler.toJS().spec.triggers[0].metadata.query;
}

async function scrape({ url }, token) {
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  return (await fetch(`${url}/metrics`, { headers })).text();
}

function promtool(words, input = undefined) {
  const ended = spawnSync('promtool', words.split(' '), { cwd: FOLDER, input, encoding: 'utf8' });
  expect(ended.status, ended.stdout + ended.stderr).toBe(0);
}

it.each(Object.keys(DASHBOARDS))('has the %s dashboard as it is generated', async (name) => {
  await expect(`${JSON.stringify(DASHBOARDS[name], null, 2)}\n`).toMatchFileSnapshot(
    `../deploy/grafana/dashboards/${name}.json`,
  );
});

it.runIf(hasRedis)('names ladders and bots only to a token, where reading needs one', async () => {
  const cwd = tempFolder({ 'hidden.js': 'function make_move() { return EAST; }' });
  const env = { LUDUS_SANDBOX: 'none', LUDUS_REDIS_URL: await freshRedis() };
  const server = await startService('serve --jobs 0', { cwd, env: { ...env, ...PRIVATE } });
  const admin = { ...env, LUDUS_SERVER: server.url, LUDUS_TOKEN: PRIVATE.LUDUS_ADMIN_TOKEN };
  const [worker, results, open] = await Promise.all([
    startService('worker --jobs 1', { env: admin }),
    startService('results', { cwd, env: { ...env, ...PRIVATE, LUDUS_ADMIN_TOKEN: '' } }),
    startService('results', { cwd, env }),
  ]);
  await ludusJson('ladder create hidden fruitbots hidden.js builtin:random --budget 4', {
    cwd,
    env: admin,
  });
  const rating = 'ludus_ladder_elo{ladder="hidden",bot="hidden"}';
  await expect.poll(() => scrape(open)).toContain(rating);

  for (const service of [server, results, worker]) {
    for (const token of [undefined, 'wrong']) {
      const metrics = await scrape(service, token);
      expect(metrics).toContain('ludus_process_');
      expect(metrics).not.toContain('hidden');
    }
  }
  for (const service of [server, results])
    expect(await scrape(service, PRIVATE.LUDUS_METRICS_TOKEN)).toContain(rating);
  expect(await scrape(server, PRIVATE.LUDUS_ADMIN_TOKEN)).toContain(rating);
  const headers = { authorization: `Bearer ${PRIVATE.LUDUS_METRICS_TOKEN}` };
  expect((await fetch(`${server.url}/api/v1/ladders`, { headers })).status).toBe(401);
});

describe.runIf(hasPrometheus)('Prometheus', () => {
  it('takes the configuration, and fires each alert when its test says', () => {
    // The file with its token is there only in a deployment.
    promtool('check config --syntax-only prometheus.yml');
    promtool('check rules rules.yml');
    promtool('test rules rules.test.yml');
    const tested = read('rules.test.yml').tests.map((test) => test.alert_rule_test[1].alertname);
    expect(tested).toEqual(rules.map(({ alert }) => alert));
    expect(rules.filter(({ annotations }) => !annotations.action)).toEqual([]);
  });

  it('has data for every panel, alert and scaler after scraping a run', async () => {
    const server = await startService('serve --jobs 2', {
      env: { ...PRIVATE, LUDUS_SANDBOX: 'none' },
    });
    const config = {
      global: { scrape_interval: '1s' },
      scrape_configs: [
        {
          job_name: 'all',
          authorization: { credentials_file: 'token' },
          static_configs: [{ targets: [new URL(server.url).host] }],
        },
      ],
    };
    const cwd = tempFolder({
      'prometheus.yml': JSON.stringify(config),
      token: PRIVATE.LUDUS_METRICS_TOKEN,
      'first.js': "process.stdin.on('data', () => console.log(1));",
    });
    const address = `127.0.0.1:${await freePort()}`;
    const child = spawn(
      'prometheus',
      [
        '--config.file=prometheus.yml',
        '--storage.tsdb.path=data',
        `--web.listen-address=${address}`,
      ],
      { cwd, stdio: 'ignore' },
    );
    onTestFinished(() => child.kill('SIGKILL'));
    const ask = (query) => askPrometheus(`http://${address}`, query);

    const options = {
      cwd,
      env: { LUDUS_SERVER: server.url, LUDUS_TOKEN: PRIVATE.LUDUS_ADMIN_TOKEN },
    };
    await ludusJson('run connect4 first.js builtin:random --matches 2', options);
    await expect.poll(() => ask('up == 1').catch(() => [])).toHaveLength(1);
    await ludusJson(
      'ladder create club fruitbots builtin:random builtin:nearest --budget 20',
      options,
    );
    start('run fruitbots builtin:random builtin:nearest --matches 1000000', options);

    const queries = Object.values(DASHBOARDS)
      .flatMap(({ panels }) => panels)
      .flatMap(({ targets = [] }) => targets)
      .map(({ expr }) => expr.replaceAll('$__rate_interval', '5m').replaceAll('$ladder', 'club'));
    const watched = rules.flatMap(({ expr }) => expr.match(/ludus_\w+/g) ?? []);
    expect(Math.min(queries.length, watched.length)).toBeGreaterThan(rules.length);
    for (const query of [...queries, ...watched])
      await expect
        .poll(async () => (await ask(query)).some(Number.isFinite), { message: query })
        .toBe(true);

    // A million matches of over 0.1 ms and under a second each, nearly none of them queued.
    await expect.poll(() => ask('100 < ludus_backlog_seconds < 1e6')).toHaveLength(1);
    // KEDA takes one value. Isolates want no process worker, and a process bot's matches then do.
    const [ordinary, processes] = ['keda', 'keda-process-workers'].map(queryOfScaler);
    expect(await ask(`${ordinary} > 1`)).toHaveLength(1);
    expect(await ask(processes)).toEqual([0]);
    start('run connect4 first.js builtin:random --matches 100000', options);
    await expect.poll(() => ask(`${processes} > 2`)).toHaveLength(1);
    expect(await ask('ludus_ladder_elo{ladder="club"} > 0')).toHaveLength(1);
    const metrics = await scrape(server, PRIVATE.LUDUS_METRICS_TOKEN);
    promtool('check metrics', metrics.replace(/^.*ludus_nodejs_.*\n/gm, ''));
  });
});
