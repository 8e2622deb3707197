// What a match costs on Redis and PostgreSQL, beside a local run.

import { runLudus, startService } from './command.js';
import { CORES } from './measure.js';
import { atLeast, atMost, whole } from './report.js';
import { listCosts, startWorkers, withCosts, withServices } from './services.js';
import { bundle } from './source.js';
import { IDLING, LONG_DUEL, SHORT_DUEL } from './workloads.js';

const INSTANT_MATCHES = 100_000;
const [ONE, OTHER] = CORES.map((core) => ({ cores: [core] }));

/** Returns the seconds that the worker spends on the quickest kind of match. */
async function compareWithLocal(parts) {
  const server = parts.coordinator.url;
  // A cluster that has been up for a while has compiled its hot code.
  await runLudus(SHORT_DUEL.words, 2000, { ...ONE, server });
  let least = Infinity;
  for (const { title, words, matches } of [SHORT_DUEL, LONG_DUEL, IDLING]) {
    const [cluster, local] = await Promise.all([
      withCosts(parts, () => runLudus(words, matches, { ...ONE, server })),
      runLudus(words, matches, OTHER),
    ]);
    console.log(`\n${title}, on Redis and PostgreSQL`);
    console.log(
      `  ${whole(matches / cluster.cpuSeconds)} matches per CPU-second; ludus run ${whole(matches / local.cpuSeconds)}`,
    );
    console.log(`  µs a match: ${listCosts(cluster.costs, 1e6 / matches)}`);
    atLeast('of ludus run', local.cpuSeconds / cluster.cpuSeconds, 0.8);
    least = Math.min(least, cluster.costs.worker / matches);
  }
  return least;
}

async function feedByInstantWorker({ parts, env, folder }, workerSeconds) {
  const script = await bundle('instant-worker.js', folder);
  const worker = await startWorkers(script, env.LUDUS_REDIS_URL, workerSeconds * 1000);
  const { costs } = await withCosts(parts, () =>
    runLudus(SHORT_DUEL.words, INSTANT_MATCHES, { server: parts.coordinator.url }),
  ).finally(worker.stop);
  const own = (costs.coordinator + costs.results) / INSTANT_MATCHES;
  console.log(`\n${whole(INSTANT_MATCHES)} matches from a worker that answers at once`);
  console.log(`  µs a match: ${listCosts(costs, 1e6 / INSTANT_MATCHES)}`);
  console.log(`  coordinator and results: ${whole(1 / own)} matches per CPU-second`);
  const tenths = (share) => `${(100 * share).toFixed(1)}%`;
  atMost("of a real worker's CPU time", own / workerSeconds, 1 / 20, tenths);
}

/** All on one core, beside a local run on the other. */
export const measureCluster = () =>
  withServices(async (cluster) => {
    const { parts, start, env } = cluster;
    const words = ['worker', '--jobs', '1', '--server', parts.coordinator.url];
    await start('worker', () => startService(words, env));
    const workerSeconds = await compareWithLocal(parts);
    await parts.worker.stop();
    delete parts.worker;
    await feedByInstantWorker(cluster, workerSeconds);
  }, ONE.cores);
