// A store as the release left it. fill-store.js says what it holds.

import Libsql from 'libsql';
import path from 'node:path';
import pg from 'pg';
import { readPinned, readPinnedText } from './release.ts';

/** Leases end by the clock of the machine that wrote them, which may be ahead of this one's. */
const expireLeases = (table) => `update ${table} set deadline = 1 where deadline > 0;`;

async function loadPostgres(url, dump) {
  // The dump changes its session's search path, so it gets a connection of its own.
  const client = new pg.Client(url);
  await client.connect();
  await client.query(dump + expireLeases('public.leases')).finally(() => client.end());
}

function loadSqlite(folder, dump) {
  const database = new Libsql(path.join(folder, 'ludus.db'));
  database.exec(dump + expireLeases('leases'));
  database.close();
}

/**
 * Fills a fresh store of one of `STORES`, which no Ludus has opened yet.
 *
 * - `location` opens it in a library, and `env` in a command.
 * - `ids` has each evaluation's id by label, such as "flaky comparison" or "club ladder".
 * - `tokens` has those of the members ada and brian, of the worker rack, and carol's revoked one.
 * - `answers` is what the release told an admin: `answers.evaluations[label]` has the `evaluation` and its `matches`.
 *
 * A server with a worker finishes the "interrupted" tournament, and the build check of the bot "waiting".
 */
export async function loadReleasedStore({ locate }) {
  const location = await locate();
  const { databaseUrl, dataFolder } = location;
  const engine = databaseUrl ? 'postgres' : 'sqlite';
  const dump = readPinnedText(`${engine}.sql.gz`);
  if (databaseUrl) await loadPostgres(databaseUrl, dump);
  else loadSqlite(dataFolder, dump);
  const env = databaseUrl ? { LUDUS_DATABASE_URL: databaseUrl } : { LUDUS_DATA: dataFolder };
  return { location, env, ...readPinned(`${engine}.json.gz`) };
}
