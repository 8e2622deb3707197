// The services on Redis and PostgreSQL, each in a process of its own.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { runLudus, startService, withFolder } from './command.js';
import { CORES, onCores, usageOf } from './measure.js';
import { atLeast, atMost, whole } from './report.js';
import { bundle, importServers } from './source.js';
import { IDLING, LONG_DUEL, SHORT_DUEL } from './workloads.js';

const STAND_IN_MATCHES = 100_000;
const [ONE, OTHER] = CORES.map((core) => ({ cores: [core] }));

/** The CPU time of each part for each of the matches that `play` has stored. */
async function costsOf(parts, matches, play) {
  const read = () => Object.values(parts).map(({ pid }) => usageOf(pid).cpuSeconds);
  const before = read();
  const played = await play();
  const after = read();
  const names = Object.keys(parts);
  const micros = names.map((name, at) => [name, (1e6 * (after[at] - before[at])) / matches]);
  return { ...played, micros: Object.fromEntries(micros) };
}

const listed = (micros) =>
  Object.entries(micros)
    .map(([name, each]) => `${name} ${whole(each)}`)
    .join(', ');

/** Returns what the worker spends on the quickest kind of match. */
async function compareWithLocal(parts) {
  const server = parts.coordinator.url;
  // A cluster that has been up for a while has compiled its hot code.
  await runLudus(SHORT_DUEL.words, 2000, { ...ONE, server });
  let least = Infinity;
  for (const { title, words, matches } of [SHORT_DUEL, LONG_DUEL, IDLING]) {
    const [cluster, local] = await Promise.all([
      costsOf(parts, matches, () => runLudus(words, matches, { ...ONE, server })),
      runLudus(words, matches, OTHER),
    ]);
    console.log(`\n${title}, on Redis and PostgreSQL`);
    console.log(
      `  ${whole(matches / cluster.cpuSeconds)} matches per CPU-second; ludus run ${whole(matches / local.cpuSeconds)}`,
    );
    console.log(`  µs a match: ${listed(cluster.micros)}`);
    atLeast('of ludus run', local.cpuSeconds / cluster.cpuSeconds, 0.8);
    least = Math.min(least, cluster.micros.worker);
  }
  return least;
}

async function feedByStandIns(parts, workerMicros, redisUrl, folder) {
  const script = await bundle('stand-in-worker.js', folder);
  const child = spawn(process.execPath, [script, redisUrl, workerMicros / 1000], {
    stdio: 'inherit',
  });
  const ended = once(child, 'exit');
  const play = () =>
    runLudus(SHORT_DUEL.words, STAND_IN_MATCHES, { server: parts.coordinator.url });
  const { micros } = await costsOf(parts, STAND_IN_MATCHES, play).finally(
    () => child.kill() && ended,
  );
  const own = micros.coordinator + micros.results;
  console.log(`\n${whole(STAND_IN_MATCHES)} matches from stand-in workers that play nothing`);
  console.log(`  µs a match: ${listed(micros)}`);
  console.log(`  coordinator and results: ${whole(1e6 / own)} matches per CPU-second`);
  const tenths = (share) => `${(100 * share).toFixed(1)}%`;
  atMost("of a real worker's CPU time", own / workerMicros, 1 / 20, tenths);
}

async function measureIn(folder, parts) {
  const { localRedis, localPostgres } = await importServers();
  // All on one core, beside a local run on the other.
  const start = async (name, starting) => (parts[name] = await onCores(ONE.cores, starting));
  const redis = await start('Redis', localRedis);
  const postgres = await start('PostgreSQL', () => localPostgres({ durable: true }));
  if (!redis || !postgres)
    return console.log('\nThe cluster: NOT MEASURED. It needs redis-server and PostgreSQL');
  const env = { LUDUS_REDIS_URL: redis.url, LUDUS_DATABASE_URL: postgres.url, LUDUS_DATA: folder };
  const { url } = await start('coordinator', () => startService(['coordinator'], env));
  await start('results', () => startService(['results'], env));
  await start('worker', () => startService(['worker', '--jobs', '1', '--server', url], env));

  const workerMicros = await compareWithLocal(parts);
  await parts.worker.stop();
  delete parts.worker;
  await feedByStandIns(parts, workerMicros, redis.url, folder);
}

export const measureCluster = () =>
  withFolder(async (folder) => {
    const parts = {};
    try {
      await measureIn(folder, parts);
    } finally {
      for (const part of Object.values(parts).reverse()) await part?.stop();
    }
  });
