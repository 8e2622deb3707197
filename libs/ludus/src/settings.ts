import { API_PREFIX, InputError, readQuotas } from '@ludus/contracts';
import { parseRedisUrl } from '@ludus/queue';
import { readSandboxSettings, slotsThatFit } from '@ludus/runners';
import { parsePostgresUrl } from '@ludus/store';
import { existsSync, statSync } from 'node:fs';
import { isIP } from 'node:net';
import path from 'node:path';
import type { OpenOptions } from './requests.ts';

const DEFAULT_REPLAY_BYTES = 10 * 2 ** 30;

/** Blank is as good as unset, and a file of secrets often ends in a newline. */
function nonBlank(text: string | undefined): string | undefined {
  const trimmed = text?.trim();
  return trimmed === '' ? undefined : trimmed;
}

const setting = (name: string) => nonBlank(process.env[name]);

/** Parsed at once, so that a bad one is refused before anything starts. */
function url(name: string, parse: (text: string) => unknown): string | undefined {
  const text = setting(name);
  if (text !== undefined) parse(text);
  return text;
}

function token(name: string, given = process.env[name]): string | undefined {
  const text = nonBlank(given);
  if (text === undefined || /^[ -~]+$/.test(text)) return text;
  throw new InputError(`${name} must be printable ASCII, since it travels in an HTTP header`);
}

/** A whole number of at most so many `digits`, times its `unit`. */
function amount(name: string, digits: number, unit: number): number | undefined {
  const text = setting(name);
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && text.length <= digits) return Number(text) * unit;
  throw new InputError(`${name} must be a whole number, not "${text}"`);
}

function isAddressOrRange(text: string): boolean {
  const [, address = '', bits = '1'] = /^([^/]+)(?:\/([1-9]\d{0,2}))?$/.exec(text) ?? [];
  return isIP(address) > 0 && Number(bits) <= (isIP(address) === 4 ? 32 : 128);
}

function readAccess() {
  const workerToken = token('LUDUS_WORKER_TOKEN');
  if (workerToken !== undefined && workerToken === token('LUDUS_ADMIN_TOKEN'))
    throw new InputError('LUDUS_WORKER_TOKEN must differ from LUDUS_ADMIN_TOKEN');
  const reading = setting('LUDUS_READING')?.toLowerCase() ?? 'public';
  if (reading !== 'public' && reading !== 'token')
    throw new InputError(`LUDUS_READING must be public or token, not "${reading}"`);
  const proxies = setting('LUDUS_PROXIES')?.match(/[^\s,;]+/g) ?? [];
  const bad = proxies.find((proxy) => !isAddressOrRange(proxy));
  if (bad !== undefined)
    throw new InputError(`LUDUS_PROXIES lists addresses or ranges like 10.0.0.0/8, not "${bad}"`);
  return { workerToken, metricsToken: token('LUDUS_METRICS_TOKEN'), reading, proxies } as const;
}

/** No message repeats the value, which may hold a password. */
function serverUrl(text: string | undefined): string | undefined {
  if (text === undefined) return undefined;
  const server = URL.parse(text);
  if (!server || !['http:', 'https:'].includes(server.protocol))
    throw new InputError('the server must be a URL that starts with http:// or https://');
  if (server.username + server.password !== '') {
    throw new InputError(
      "the server's URL cannot hold a name or password; put its token in LUDUS_TOKEN",
    );
  }
  return text.replace(new RegExp(`/${API_PREFIX}/?$`), '');
}

function folder(given: string): string {
  if (existsSync(given) && !statSync(given).isDirectory())
    throw new InputError(`the data folder "${given}" is a file`);
  return path.resolve(given);
}

export type Settings = ReturnType<typeof readSettings>;

/** What is given beats the environment. */
export function readSettings(given: OpenOptions) {
  const dataFolder = folder(nonBlank(given.data) ?? setting('LUDUS_DATA') ?? '.ludus');
  const sandbox = readSandboxSettings({
    ...process.env,
    LUDUS_SANDBOX: given.sandbox ?? process.env.LUDUS_SANDBOX,
  });
  return {
    dataFolder,
    sandbox: { ...sandbox, buildFolder: path.join(dataFolder, 'builds') },
    server: serverUrl(nonBlank(given.server ?? process.env.LUDUS_SERVER)),
    token: token('LUDUS_TOKEN', given.token),
    adminToken: token('LUDUS_ADMIN_TOKEN'),
    access: readAccess(),
    redisUrl: url('LUDUS_REDIS_URL', parseRedisUrl),
    databaseUrl: url('LUDUS_DATABASE_URL', parsePostgresUrl),
    logLevel: setting('LUDUS_LOG_LEVEL')?.toLowerCase(),
    jobs: given.jobs ?? slotsThatFit(setting('LUDUS_SLOT_MB')),
    /** How long a service that starts waits for each thing that it needs. */
    waitMs: amount('LUDUS_WAIT_SECONDS', 6, 1000),
    stuckMs: amount('LUDUS_STUCK_SECONDS', 6, 1000),
    replayBudgetBytes: amount('LUDUS_REPLAY_BUDGET_MB', 9, 2 ** 20) ?? DEFAULT_REPLAY_BYTES,
    quotas: readQuotas(process.env),
  };
}
