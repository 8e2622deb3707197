// Redis, PostgreSQL and the services, each in a process of its own.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { startService, withFolder } from './command.js';
import { CORES, onCores, usageOf } from './measure.js';
import { whole } from './report.js';
import { importServers } from './source.js';

/** A cluster without workers, on these cores. `start` adds a part, which is then stopped with the rest. */
export function withServices(work, cores = CORES) {
  return withFolder(async (folder) => {
    const parts = {};
    const start = async (name, starting) => (parts[name] = await onCores(cores, starting));
    try {
      const { localRedis, localPostgres } = await importServers();
      const redis = await start('Redis', localRedis);
      const postgres = await start('PostgreSQL', () => localPostgres({ durable: true }));
      if (!redis || !postgres) throw new Error('this part needs redis-server and PostgreSQL');
      const env = {
        LUDUS_REDIS_URL: redis.url,
        LUDUS_DATABASE_URL: postgres.url,
        LUDUS_DATA: folder,
      };
      await start('coordinator', () => startService(['coordinator'], env));
      await start('results', () => startService(['results'], env));
      return await work({ parts, start, env, folder });
    } finally {
      for (const part of Object.values(parts).reverse()) await part?.stop();
    }
  });
}

/** Runs a bundled script of workers, and waits for its first line. */
export async function startWorkers(script, ...args) {
  const child = spawn(process.execPath, [script, ...args], {
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  const failed = ended.then(() => Promise.reject(new Error('the stand-in workers did not start')));
  await Promise.race([once(child.stdout, 'data'), failed]);
  return { pid: child.pid, stop: (signal) => child.kill(signal) && ended };
}

/** Runs `work`, and adds to its answer the CPU time that each part has taken meanwhile. */
export async function withCosts(parts, work) {
  const read = () => Object.values(parts).map(({ pid }) => usageOf(pid).cpuSeconds);
  const before = read();
  const answer = await work();
  const after = read();
  const costs = Object.keys(parts).map((name, at) => [name, after[at] - before[at]]);
  return { ...answer, costs: Object.fromEntries(costs) };
}

export const listCosts = (costs, factor) =>
  Object.entries(costs)
    .map(([name, seconds]) => `${name} ${whole(seconds * factor)}`)
    .join(', ');
