// What a URL means to redis-cli, and a socket's as redis-py writes it. Left to itself, ioredis would send "REDISS://"
// in the clear, and take a lone password for a user's name.

import { InputError, describeServiceUrl, parseServiceUrl } from '@ludus/contracts';
import { isIP } from 'node:net';

const SETTING = 'LUDUS_REDIS_URL';
const SCHEMES = ['redis', 'rediss', 'valkey', 'valkeys', 'unix'];
const TLS_SCHEMES = ['rediss', 'valkeys'];
const DEFAULT_PORT = 6379;

const splitUrl = (text: string) => parseServiceUrl(SETTING, text, SCHEMES);

export const describeRedis = (text: string) => describeServiceUrl(splitUrl(text));

/** As ioredis's options. */
export function parseRedisUrl(text: string) {
  const { scheme, credentials, host: given, port, path, parameters } = splitUrl(text);
  const isSocket = scheme === 'unix';
  const db = (isSocket ? '' : path.replace(/^\/|\/$/g, '')) || (parameters.db ?? '0');
  if (!/^\d+$/.test(db) || (isSocket && (given !== '' || path === ''))) {
    throw new InputError(
      `${SETTING} must be redis://HOST/NUMBER, or for a socket unix:///PATH?db=NUMBER; the database's NUMBER may be left out`,
    );
  }
  const host = given || 'localhost';
  const tls = {
    // Managed servers choose a certificate by this name.
    ...(isIP(host) === 0 && { servername: host }),
    ...(parameters.ssl_cert_reqs === 'none' && { rejectUnauthorized: false }),
  };
  return {
    ...(isSocket ? { path } : { host, port: Number(port || DEFAULT_PORT) }),
    db: Number(db),
    username: credentials.at(-2) ?? parameters.username,
    password: credentials.at(-1) ?? parameters.password,
    ...(parameters.family && { family: Number(parameters.family) }),
    ...(TLS_SCHEMES.includes(scheme) && { tls }),
  };
}
