// Fills a store, serves it and times requests, for the benchmarks of pages.

import { build } from 'esbuild';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { here } from './command.js';
import { measure } from './measure.js';
import { verdict, whole } from './report.js';

const MAX_MS = 200;
export const REPEATS = 9;

/** Nothing is played, so the built-in bots' and the sandboxes' scripts can be left out. */
const withoutScripts = {
  name: 'without-scripts',
  setup(bundler) {
    bundler.onResolve({ filter: /\?raw$/ }, ({ path }) => ({ path, namespace: 'empty' }));
    bundler.onLoad({ filter: /$/, namespace: 'empty' }, () => ({ contents: '', loader: 'text' }));
  },
};

/** Node 20 cannot import TypeScript. */
async function startPostgres() {
  const entryPoints = [here('..', 'test', 'servers', 'local.ts')];
  const options = { entryPoints, bundle: true, platform: 'node', format: 'esm', write: false };
  const [{ text }] = (await build(options)).outputFiles;
  return (await import(`data:text/javascript,${encodeURIComponent(text)}`)).localPostgres();
}

/** Runs a script of this folder that imports the product's source. */
export async function fill(script, location) {
  const outfile = path.join(location.dataFolder, 'fill.cjs');
  await build({
    entryPoints: [here(script)],
    outfile,
    external: ['libsql', 'isolated-vm', 'esbuild', 'dockerode'],
    plugins: [withoutScripts],
    bundle: true,
    platform: 'node',
    logLevel: 'error',
  });
  symlinkSync(here('..', 'node_modules'), path.join(location.dataFolder, 'node_modules'));
  return measure(process.execPath, [outfile, JSON.stringify(location)]);
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const { msg, url } = JSON.parse(line);
    if (msg === 'listening') return url;
  }
  throw new Error('the server did not start');
}

/** Hands `work` the address of the API. */
export async function withServer({ dataFolder, databaseUrl }, jobs, work) {
  const command = [here('..', 'bin', 'ludus.js'), 'serve', '--port', '0', '--jobs', jobs];
  const env = { ...process.env, LUDUS_DATA: dataFolder, LUDUS_DATABASE_URL: databaseUrl };
  const server = spawn(process.execPath, command, { env, stdio: ['ignore', 'pipe', 'inherit'] });
  const ended = once(server, 'exit');
  try {
    const url = await addressOf(server);
    server.stdout.resume();
    await work(`${url}/api/v1`);
  } finally {
    server.kill();
    await ended;
  }
}

/** A stream of events is read as far as its first. */
async function bodyOf(response) {
  if (!response.headers.get('content-type').startsWith('text/event-stream'))
    return Buffer.from(await response.arrayBuffer());
  for await (const chunk of response.body) return Buffer.from(chunk);
  throw new Error(`${response.url} sent no event`);
}

/** Prints how long it takes, and returns the answer. */
export async function reportRequest(name, url) {
  const times = [];
  let body;
  while (times.length < REPEATS) {
    const startedAt = performance.now();
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    body = await bodyOf(response);
    times.push(performance.now() - startedAt);
  }
  times.sort((one, other) => one - other);
  const medianMs = times[REPEATS >> 1];
  console.log(
    `  ${name.padEnd(34)} ${whole(medianMs)} ms (slowest ${whole(times.at(-1))}), ${whole(body.length / 1024)} KB; under ${MAX_MS} ms: ${verdict(medianMs < MAX_MS)}`,
  );
  return body;
}

/** Each store is new, and is removed afterwards. */
export async function onEachStore(title, work) {
  async function on(databaseUrl) {
    console.log(`\n${title} on ${databaseUrl ? 'PostgreSQL' : 'SQLite'}`);
    const dataFolder = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
    try {
      await work({ dataFolder, databaseUrl });
    } finally {
      rmSync(dataFolder, { recursive: true });
    }
  }
  await on(undefined);
  const postgres = await startPostgres();
  if (postgres) await on(postgres.url).finally(postgres.stop);
  else console.log('  PostgreSQL is not installed here, so it is left out');
}
