// Fills a store, serves it and times requests, for the benchmarks of pages.

import { startService, withFolder } from './command.js';
import { measure } from './measure.js';
import { verdict, whole } from './report.js';
import { bundle, importServers } from './source.js';

const MAX_MS = 200;
export const REPEATS = 9;

export async function fill(script, location) {
  return measure(process.execPath, [
    await bundle(script, location.dataFolder),
    JSON.stringify(location),
  ]);
}

/** Hands `work` the address of the API. */
export async function withServer({ dataFolder, databaseUrl }, work) {
  const env = { LUDUS_DATA: dataFolder, LUDUS_DATABASE_URL: databaseUrl };
  const server = await startService(['serve', '--jobs', '1'], env);
  await work(`${server.url}/api/v1`).finally(server.stop);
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
  function on(databaseUrl) {
    console.log(`\n${title} on ${databaseUrl ? 'PostgreSQL' : 'SQLite'}`);
    return withFolder((dataFolder) => work({ dataFolder, databaseUrl }));
  }
  await on(undefined);
  const postgres = await (await importServers()).localPostgres();
  if (postgres) await on(postgres.url).finally(postgres.stop);
  else console.log('  PostgreSQL is not installed here, so it is left out');
}
