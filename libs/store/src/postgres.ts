import { isUnknownAuthority, messageOf } from '@ludus/contracts';
import { CamelCasePlugin, CompiledQuery, Kysely, PostgresDialect } from 'kysely';
import pg from 'pg';
import { LEAST_ROOM_BYTES, isDiskFull } from './disk.ts';
import { parsePostgresUrl } from './postgres-url.ts';
import type { OpenDatabase, Tables } from './tables.ts';

/** The system's own default is two hours. */
const KEEP_ALIVE_MS = 10_000;
/** Frees the locks of a service that has frozen or vanished. A statement, since a pooler may refuse it as a parameter. */
const END_IDLE_TRANSACTIONS = CompiledQuery.raw("set idle_in_transaction_session_timeout = '30s'");
/** A row with one integer takes 36 bytes of a page. */
const TRIAL_WRITE = `create temporary table room on commit drop as
  select generate_series(1, ${Math.ceil(LEAST_ROOM_BYTES / 36)})`;
/** The code with which a server turns away a connection that has no line in `pg_hba.conf`. */
const NOT_AUTHORIZED = '28000';

const lacksTls = (error: unknown) => messageOf(error).includes('does not support SSL');

function adviceOn(error: unknown): string {
  if (isUnknownAuthority(error)) return "; give its authority's certificate as sslrootcert=FILE";
  if (lacksTls(error)) return '; to connect in the clear, write sslmode=disable';
  if ((error as NodeJS.ErrnoException).code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return '; use a name that is on the certificate, or sslmode=verify-ca with sslrootcert=FILE';
  return messageOf(error).includes('client password must be')
    ? '; write postgres://USER:PASSWORD@HOST/DATABASE, or set PGPASSWORD'
    : '';
}

function createPool(config: pg.PoolConfig): pg.Pool {
  const types = new pg.TypeOverrides();
  // Our largest integers are seeds and times, which a double holds exactly.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  const pool = new pg.Pool({
    ...config,
    types,
    keepAlive: true,
    keepAliveInitialDelayMillis: KEEP_ALIVE_MS,
  });
  // A broken connection also fails its query, if it has one. Unheard, these events end the process.
  pool.on('error', () => undefined);
  pool.on('connect', (client) => client.on('error', () => undefined));
  return pool;
}

/** With TLS or without, whichever the URL allows and the server takes first. */
async function connect(url: string): Promise<pg.Pool> {
  const { config, security } = parsePostgresUrl(url);
  const failures: unknown[] = [];
  for (const ssl of security) {
    const pool = createPool({ ...config, ssl });
    try {
      (await pool.connect()).release();
      return pool;
    } catch (error) {
      await pool.end();
      if (lacksTls(failures[0])) failures.pop();
      failures.push(error);
      if (!lacksTls(error) && (error as pg.DatabaseError).code !== NOT_AUTHORIZED) break;
    }
  }
  const reasons = new Set(failures.map((error) => messageOf(error) + adviceOn(error)));
  throw new Error([...reasons].join('; '), { cause: failures[0] });
}

export async function openPostgres(url: string): Promise<OpenDatabase> {
  const pool = await connect(url);
  // A client cannot see the server's disk. It learns from a failed write, and then from a trial one.
  let wasFull = false;
  const sql = new Kysely<Tables>({
    dialect: new PostgresDialect({
      pool,
      onCreateConnection: async (connection) => {
        await connection.executeQuery(END_IDLE_TRANSACTIONS);
      },
    }),
    plugins: [new CamelCasePlugin()],
    log: (event) => {
      wasFull ||= event.level === 'error' && isDiskFull(event.error);
    },
  });
  const hasRoom = async () => {
    if (wasFull) wasFull = await pool.query(TRIAL_WRITE).then(() => false, isDiskFull);
    return !wasFull;
  };
  return { engine: 'postgres', sql, hasRoom };
}
