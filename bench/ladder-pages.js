// The requests of a ladder's page, against `ludus serve`.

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

const [MAX_MS, REPEATS] = [200, 9];
const REQUESTS = [
  'ladders',
  'ladders/large',
  'ladders/large/cross-table',
  'ladders/large/history?top=8',
  'ladders/large/history?bot=bot-7',
  'ladders/large/bots/bot-7',
  'bots?game=fruitbots',
];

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

async function fill(location) {
  const outfile = path.join(location.dataFolder, 'fill.cjs');
  await build({
    entryPoints: [here('ladder-fill.js')],
    outfile,
    external: ['libsql', 'isolated-vm', 'esbuild', 'dockerode'],
    plugins: [withoutScripts],
    bundle: true,
    platform: 'node',
    logLevel: 'error',
  });
  symlinkSync(here('..', 'node_modules'), path.join(location.dataFolder, 'node_modules'));
  await measure(process.execPath, [outfile, JSON.stringify(location)]);
}

async function addressOf(server) {
  for await (const line of createInterface(server.stdout)) {
    const { msg, url } = JSON.parse(line);
    if (msg === 'listening') return url;
  }
  throw new Error('the server did not start');
}

async function timeRequest(url) {
  const times = [];
  let bytes;
  while (times.length < REPEATS) {
    const startedAt = performance.now();
    const response = await fetch(url);
    if (!response.ok) throw new Error(`${url} answered ${response.status}`);
    bytes = (await response.arrayBuffer()).byteLength;
    times.push(performance.now() - startedAt);
  }
  times.sort((one, other) => one - other);
  return { bytes, medianMs: times[REPEATS >> 1], slowestMs: times.at(-1) };
}

async function timeRequests(api) {
  const { activeBots, matches } = await (await fetch(`${api}/ladders/large`)).json();
  console.log(`  ${activeBots} bots, ${whole(matches)} matches; the median of ${REPEATS} requests`);
  for (const request of REQUESTS) {
    const { bytes, medianMs, slowestMs } = await timeRequest(`${api}/${request}`);
    console.log(
      `  ${request.padEnd(32)} ${whole(medianMs)} ms (slowest ${whole(slowestMs)}), ${whole(bytes / 1024)} KB; under ${MAX_MS} ms: ${verdict(medianMs < MAX_MS)}`,
    );
  }
}

async function measureOn(databaseUrl) {
  console.log(`\nA ladder's page on ${databaseUrl ? 'PostgreSQL' : 'SQLite'}`);
  const dataFolder = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
  try {
    await fill({ dataFolder, databaseUrl });
    const command = [here('..', 'bin', 'ludus.js'), 'serve', '--port', '0', '--jobs', '1'];
    const env = { ...process.env, LUDUS_DATA: dataFolder, LUDUS_DATABASE_URL: databaseUrl };
    const server = spawn(process.execPath, command, { env, stdio: ['ignore', 'pipe', 'inherit'] });
    const ended = once(server, 'exit');
    try {
      const url = await addressOf(server);
      server.stdout.resume();
      await timeRequests(`${url}/api/v1`);
    } finally {
      server.kill();
      await ended;
    }
  } finally {
    rmSync(dataFolder, { recursive: true });
  }
}

export async function measureLadderPages() {
  await measureOn(undefined);
  const postgres = await startPostgres();
  if (postgres) await measureOn(postgres.url).finally(postgres.stop);
  else console.log('  PostgreSQL is not installed here, so it is left out');
}
