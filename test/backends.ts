import { sqliteFileIn } from '@ludus/store';
import { Redis } from 'ioredis';
import Libsql from 'libsql';
import { gunzipSync } from 'node:zlib';
import pg from 'pg';
import { inject } from 'vitest';
import { afterEachFile } from './clean-ups.ts';
import { tempFolder } from './files.ts';

export const hasRedis = inject('redisUrl') !== undefined;
export const hasPostgres = inject('postgresUrl') !== undefined;

export async function withRedis(url, work) {
  const redis = new Redis(url);
  return work(redis).finally(() => redis.disconnect());
}

export async function freshRedis() {
  const url = inject('redisUrl');
  return `${url}/${await withRedis(url, (redis) => redis.incr('databases-taken'))}`;
}

/** A connection for each query costs PostgreSQL a process, which is much for a poll. */
const pools = new Map();
afterEachFile(async () => {
  await Promise.all([...pools.values()].map((pool) => pool.end()));
  pools.clear();
});

export async function queryPostgres(url, text) {
  if (!pools.has(url))
    pools.set(url, new pg.Pool({ connectionString: url, idleTimeoutMillis: 500 }));
  return (await pools.get(url).query(text)).rows;
}

/** Runs statements in a store's database, whichever kind it is. */
export async function runSql({ databaseUrl, dataFolder }, text) {
  if (databaseUrl) await queryPostgres(databaseUrl, text);
  else new Libsql(sqliteFileIn(dataFolder)).exec(text);
}

export async function readRows({ databaseUrl, dataFolder }, text) {
  if (databaseUrl) return queryPostgres(databaseUrl, text);
  return new Libsql(sqliteFileIn(dataFolder)).prepare(text).all();
}

/** The tables that hold any of these texts anywhere, even in a gzipped file. */
export async function tablesWith(location, ...texts) {
  const textOf = (cell) => {
    if (typeof cell !== 'object' || cell === null) return String(cell);
    const bytes = Buffer.from(cell);
    return (bytes[0] === 0x1f ? gunzipSync(bytes) : bytes).toString();
  };
  const tables = await readRows(
    location,
    location.databaseUrl
      ? "select tablename as name from pg_tables where schemaname = 'public'"
      : "select name from sqlite_master where type = 'table'",
  );
  const found = [];
  for (const { name } of tables) {
    const rows = await readRows(location, `select * from ${name}`);
    const cells = rows.flatMap(Object.values).map(textOf);
    if (texts.some((text) => cells.some((cell) => cell.includes(text)))) found.push(name);
  }
  return found.sort();
}

export async function freshPostgres() {
  const url = new URL(inject('postgresUrl'));
  const name = `test_${crypto.randomUUID().replaceAll('-', '')}`;
  await queryPostgres(url.href, `create database ${name}`);
  url.pathname = name;
  return url.href;
}

export const STORES = [
  { name: 'SQLite', available: true, locate: async () => ({ dataFolder: tempFolder() }) },
  {
    name: 'PostgreSQL',
    available: hasPostgres,
    locate: async () => ({ dataFolder: '', databaseUrl: await freshPostgres() }),
  },
];

export const QUEUES = [
  { name: 'the in-process queue', available: true, locate: async () => undefined },
  { name: 'Redis', available: hasRedis, locate: freshRedis },
];

/** Keeps the warnings and errors that it is given. */
export function recordingLogger() {
  const [warnings, errors] = [[], []];
  const warn = (fields) => warnings.push(fields);
  return { warnings, errors, info() {}, warn, error: ({ err }) => errors.push(err) };
}
