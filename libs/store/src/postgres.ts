import { PostgresDialect, type Dialect } from 'kysely';
import pg from 'pg';

const CONNECT_TIMEOUT_MS = 5000;

export function postgresDialect(url: string): Dialect {
  const types = new pg.TypeOverrides();
  // Our largest integers are seeds and times, which a double holds exactly.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
  });
  // A broken connection also fails its query, if it has one. Unheard, these events end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return new PostgresDialect({ pool });
}
