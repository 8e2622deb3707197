import { CompiledQuery, PostgresDialect, type Dialect } from 'kysely';
import pg from 'pg';

const CONNECT_TIMEOUT_MS = 5000;
/** The system's own default is two hours. */
const KEEP_ALIVE_MS = 10_000;
/** Frees the locks of a service that has frozen or vanished. A statement, since a pooler may refuse it as a parameter. */
const END_IDLE_TRANSACTIONS = CompiledQuery.raw("set idle_in_transaction_session_timeout = '30s'");

export function postgresDialect(url: string): Dialect {
  const types = new pg.TypeOverrides();
  // Our largest integers are seeds and times, which a double holds exactly.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    connectionString: url,
    types,
    connectionTimeoutMillis: CONNECT_TIMEOUT_MS,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
  });
  // A broken connection also fails its query, if it has one. Unheard, these events end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return new PostgresDialect({
    pool,
    onCreateConnection: async (connection) => {
      await connection.executeQuery(END_IDLE_TRANSACTIONS);
    },
  });
}
