// What a URL means to psql: https://www.postgresql.org/docs/current/libpq-connect.html. The pg package has a parser,
// but it reads every sslmode as verify-full and has no default socket.

import { InputError, describeServiceUrl, parseServiceUrl } from '@ludus/contracts';
import { existsSync, readFileSync } from 'node:fs';
import { homedir, userInfo } from 'node:os';
import path from 'node:path';
import type { ConnectionOptions } from 'node:tls';
import type { ClientConfig } from 'pg';

const SETTING = 'LUDUS_DATABASE_URL';
const DEFAULT_PORT = '5432';
const CONNECT_TIMEOUT_MS = 5000;
/** Where Linux's packages put the server's socket, and where other builds do. */
const SOCKET_FOLDERS = ['/var/run/postgresql', '/tmp'];
const SSL_MODES = ['disable', 'allow', 'prefer', 'require', 'verify-ca', 'verify-full'] as const;
type SslMode = (typeof SSL_MODES)[number];

/** To ignore one of these would connect elsewhere, or trust more than it says. */
const UNSUPPORTED = {
  service: 'write out the host, user and database',
  hostaddr: 'give the address as the host',
  passfile: 'name the file in PGPASSFILE',
  sslcrl: 'no list of revoked certificates is read',
};
/** pg knows these by the same names. */
const PASSED_ON = ['options', 'application_name', 'sslnegotiation', 'statement_timeout'];

type Parameters = Readonly<Partial<Record<string, string>>>;

export interface PostgresTarget {
  readonly config: ClientConfig;
  /** The ways to connect, in the order in which to try them. `false` is in the clear. */
  readonly security: readonly (ConnectionOptions | false)[];
}

const splitUrl = (text: string) => parseServiceUrl(SETTING, text, ['postgres', 'postgresql']);

const firstGiven = (...values: (string | undefined)[]) => values.find(Boolean);

export function describePostgres(text: string): string {
  const url = splitUrl(text);
  const { dbname } = url.parameters;
  return describeServiceUrl(dbname === undefined ? url : { ...url, path: `/${dbname}` });
}

/** The URL's, else the environment's, else the one in `~/.postgresql` if it is there. */
function readPem(name: string, parameters: Parameters, env: Parameters, usualName: string) {
  const named = firstGiven(parameters[name], env[`PG${name.toUpperCase()}`]);
  const file = named ?? path.join(env.HOME ?? homedir(), '.postgresql', usualName);
  if (named === undefined ? !existsSync(file) : named === 'system') return undefined;
  try {
    return readFileSync(file, 'utf8');
  } catch {
    throw new InputError(`${SETTING}: cannot read the ${name} "${file}"`);
  }
}

function sslModeOf(parameters: Parameters, env: Parameters): SslMode {
  const { ssl, sslrootcert = env.PGSSLROOTCERT, sslcert } = parameters;
  // Drivers write this one, and by it both pg and JDBC mean a checked certificate.
  const shorthand = ssl && (['0', 'false'].includes(ssl) ? 'disable' : 'verify-full');
  const implied = sslrootcert === 'system' ? 'verify-full' : (sslrootcert ?? sslcert) && 'require';
  const given = firstGiven(parameters.sslmode, shorthand, env.PGSSLMODE, implied) ?? 'prefer';
  // The second is pg's own word for it.
  if (given === 'no-verify') return 'require';
  const mode = SSL_MODES.find((each) => each === given);
  if (!mode) throw new InputError(`${SETTING}: sslmode must be one of ${SSL_MODES.join(', ')}`);
  // Providers hand out URLs with "require". Pasting one must not turn off the checks of a deployment that has them on.
  // pg cannot insist on channel binding, so only the certificate can show who answers.
  const mustVerify =
    env.PGSSLMODE === 'verify-full' ||
    sslrootcert === 'system' ||
    parameters.channel_binding === 'require';
  return mustVerify && mode !== 'disable' ? 'verify-full' : mode;
}

function securityOf(parameters: Parameters, env: Parameters): PostgresTarget['security'] {
  const mode = sslModeOf(parameters, env);
  if (mode === 'disable') return [false];
  const ca = readPem('sslrootcert', parameters, env, 'root.crt');
  const tls: ConnectionOptions = {
    ca,
    cert: readPem('sslcert', parameters, env, 'postgresql.crt'),
    key: readPem('sslkey', parameters, env, 'postgresql.key'),
    passphrase: parameters.sslpassword,
    rejectUnauthorized: ca !== undefined || mode.startsWith('verify'),
    // Anyone can have a certificate from a public authority, so with those the name always counts.
    ...(ca !== undefined && mode !== 'verify-full' && { checkServerIdentity: () => undefined }),
  };
  if (mode === 'allow') return [false, tls];
  return mode === 'prefer' ? [tls, false] : [tls];
}

export function parsePostgresUrl(text: string, env: Parameters = process.env): PostgresTarget {
  const url = splitUrl(text);
  const { parameters, credentials } = url;
  for (const [name, advice] of Object.entries(UNSUPPORTED))
    if (name in parameters) throw new InputError(`${SETTING} cannot have ${name}; ${advice}`);
  const port = firstGiven(url.port, env.PGPORT) ?? DEFAULT_PORT;
  const host =
    firstGiven(url.host, env.PGHOST) ??
    SOCKET_FOLDERS.find((folder) => existsSync(path.join(folder, `.s.PGSQL.${port}`))) ??
    'localhost';
  const config: ClientConfig = {
    ...Object.fromEntries(PASSED_ON.map((name) => [name, parameters[name]])),
    host,
    port: Number(port),
    user: firstGiven(parameters.user, credentials[0], env.PGUSER, env.USER) ?? userInfo().username,
    password: firstGiven(parameters.password, credentials[1]),
    database: firstGiven(parameters.dbname, url.path.slice(1)),
    connectionTimeoutMillis: 1000 * Number(parameters.connect_timeout) || CONNECT_TIMEOUT_MS,
    enableChannelBinding: parameters.channel_binding === 'require',
  };
  return { config, security: host.startsWith('/') ? [false] : securityOf(parameters, env) };
}
