// Servers as a provider runs them, under an authority of its own. psql and redis-cli say what each URL must do.

import { openQueue, parseRedisUrl } from '@ludus/queue';
import { describeStore, parsePostgresUrl } from '@ludus/store';
import { sql } from 'kysely';
import { execFileSync, spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import which from 'which';
import { openPostgres } from '../libs/store/src/postgres.ts';
import { queryPostgres, recordingLogger } from './backends.ts';
import { ludus } from './command.ts';
import { tempFolder } from './files.ts';
import { freePort } from './ports.ts';
import { localPostgres, localRedis } from './servers/local.ts';

const PASSWORD = 'a#b?c+d';
const has = (...programs) =>
  programs.every((program) => which.sync(program, { nothrow: true })) || !!process.env.CI;

const folder = tempFolder();
vi.stubEnv('HOME', folder);

function makeCertificate(name) {
  const [crt, key] = ['crt', 'key'].map((kind) => path.join(folder, `${name}.${kind}`));
  const flags = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=localhost';
  execFileSync('openssl', [...flags.split(' '), '-out', crt, '-keyout', key], { stdio: 'ignore' });
  return { crt, key };
}

const [own, other] = has('openssl') ? ['own', 'other'].map(makeCertificate) : [];

async function startPostgres() {
  const server = await localPostgres({
    flags: ['-c', 'ssl=on', '-c', 'unix_socket_directories=.'],
    files: {
      'server.crt': readFileSync(own.crt),
      'server.key': readFileSync(own.key),
      'pg_hba.conf': `local all all trust
        host all postgres samehost trust
        hostssl all secure samehost scram-sha-256
        hostnossl all plain samehost trust`,
    },
  });
  if (!server) return undefined;
  afterAll(server.stop);
  const roles = `create user secure password '${PASSWORD}'; create user plain`;
  await queryPostgres(server.url, roles);
  return server;
}

const postgres = has('openssl', 'psql') && (await startPostgres());

describe.runIf(postgres || process.env.CI)('a PostgreSQL URL', () => {
  const WHO = `select concat_ws(' ', current_user, current_database(), ssl::text) as who
    from pg_stat_ssl where pid = pg_backend_pid()`;
  const fill = (text) =>
    `postgres://${text}`
      .replace('PORT', new URL(postgres.url).port)
      .replace('%SOCKET', encodeURIComponent(postgres.folder))
      .replace('SOCKET', postgres.folder)
      .replace('OWN', own.crt)
      .replace('OTHER', other.crt);
  const psql = (url) => spawnSync('psql', ['-wXAtc', WHO, url], { encoding: 'utf8' }).stdout.trim();

  async function whoConnects(url) {
    const db = await openPostgres(url);
    onTestFinished(() => db.sql.destroy());
    return (await sql.raw(WHO).execute(db.sql)).rows[0].who;
  }

  it.each([
    ['postgres@127.0.0.1:PORT', 'postgres postgres true'],
    ['postgres@127.0.0.1:PORT?sslmode=require', 'postgres postgres true'],
    ['postgres@127.0.0.1:PORT?sslmode=disable', 'postgres postgres false'],
    ['postgres@127.0.0.1:PORT?sslmode=verify-ca&sslrootcert=OWN', 'postgres postgres true'],
    ['postgres@localhost:PORT?sslmode=verify-full&sslrootcert=OWN', 'postgres postgres true'],
    ['plain@127.0.0.1:PORT/postgres', 'plain postgres false'],
    [`secure:${PASSWORD}@127.0.0.1:PORT/postgres?sslmode=allow`, 'secure postgres true'],
    ['127.0.0.1:PORT/?user=secure&password=a%23b%3Fc+d&dbname=template1', 'secure template1 true'],
    ['plain@/postgres?host=SOCKET&port=PORT&sslmode=require', 'plain postgres false'],
    ['plain@%SOCKET:PORT/template1', 'plain template1 false'],
  ])('connects as psql does: %s', async (text, who) => {
    expect([psql(fill(text)), await whoConnects(fill(text))]).toEqual([who, who]);
  });

  it.each([
    ['postgres@localhost:PORT?sslmode=verify-full', 'sslrootcert=FILE'],
    ['postgres@localhost:PORT?sslmode=require&sslrootcert=OTHER', 'sslrootcert=FILE'],
    ['postgres@127.0.0.1:PORT?sslmode=verify-full&sslrootcert=OWN', 'a name that is on'],
    ['secure@127.0.0.1:PORT/postgres', 'USER:PASSWORD@'],
    ['secure:wrong@127.0.0.1:PORT/postgres', 'password authentication failed'],
    ['plain@127.0.0.1:PORT/postgres?sslmode=require', 'no pg_hba.conf entry'],
  ])('is refused as by psql: %s', async (text, message) => {
    expect(psql(fill(text))).toBe('');
    await expect(whoConnects(fill(text))).rejects.toThrow(message);
  });
});

it.each([
  ['sslmode=require', { PGSSLMODE: 'verify-full' }],
  ['ssl=true', {}],
  ['sslmode=require&channel_binding=require', {}],
])('checks the certificate with %s and %j', (query, env) => {
  const { security } = parsePostgresUrl(`postgres://me@db/ludus?${query}`, env);
  expect(security).toMatchObject([{ rejectUnauthorized: true }]);
});

it.each([
  ['postgres://me:p@ss/word@[::1]:5/db?password=word', 'postgres://[::1]:5/db'],
  ['postgresql://me:word@/db?host=/run/pg', 'postgresql:///db?host=/run/pg'],
])('names %s without its password', (databaseUrl, shown) => {
  expect(describeStore({ databaseUrl, dataFolder: '' })).toBe(`PostgreSQL at ${shown}`);
});

it.each(
  [
    [parsePostgresUrl, 'host=db password=hunter2', 'starts with postgres://'],
    [parsePostgresUrl, 'postgres://me:hunter2@a:1,b:2/db', 'one host'],
    [parsePostgresUrl, 'postgres://me:hunter2/db', 'a port from 1 to 65535'],
    [parsePostgresUrl, 'postgres:///?service=ludus', 'write out the host'],
    [parsePostgresUrl, 'postgres://db?sslmode=required', 'one of disable, allow'],
    [parsePostgresUrl, 'postgres://db?sslrootcert=absent.pem', 'cannot read the sslrootcert'],
    [parseRedisUrl, 'cache:6379', 'starts with redis://'],
    [parseRedisUrl, 'redis://:hunter2@cache/ludus', 'redis://HOST/NUMBER'],
    [parseRedisUrl, 'redis:///run/redis.sock', 'unix:///PATH'],
  ].map(([parse, text, advice]) => [text, advice, parse]),
)('says what to write for %s', (text, advice, parse) => {
  expect(() => parse(text)).toThrow(advice);
  expect(() => parse(text)).not.toThrow('hunter2');
});

describe.runIf(has('openssl', 'redis-server'))('a Redis URL', async () => {
  const [socket, tlsPort] = [path.join(folder, 'redis.sock'), await freePort()];
  const flags = `--requirepass ${PASSWORD} --unixsocket ${socket} --tls-port ${tlsPort}
    --tls-cert-file ${own?.crt} --tls-key-file ${own?.key} --tls-auth-clients no`;
  let server;
  beforeAll(async () => {
    server = await localRedis(flags.split(/\s+/));
    return server.stop;
  });
  const fill = (text) =>
    text
      .replace('SECRET', PASSWORD)
      .replace('SOCKET', socket)
      .replace('TLS', tlsPort)
      .replace('PORT', new URL(server.url).port);
  const open = (text) => openQueue(fill(text), recordingLogger());

  it.each([
    ['redis://SECRET@127.0.0.1:PORT/1', 1],
    ['valkey://default:SECRET@localhost:PORT/2?family=4', 2],
    ['unix://:SECRET@SOCKET?db=3', 3],
    ['rediss://:SECRET@127.0.0.1:TLS/4?ssl_cert_reqs=none', 4],
  ])('reaches its database: %s', async (text, db) => {
    const queue = await open(text);
    onTestFinished(() => queue.close());
    await queue.announce({ name: text, slots: 1, busy: 0, runners: [], games: [] });
    const url = fill(`redis://SECRET@127.0.0.1:PORT/${db}`);
    const names = execFileSync('redis-cli', [
      '--no-auth-warning',
      '-u',
      url,
      'hkeys',
      'ludus:workers',
    ]);
    expect(String(names).trim()).toBe(text);
  });

  it('uses no other database in place of one that does not exist', async () => {
    await expect(open('redis://SECRET@127.0.0.1:PORT/1000')).rejects.toThrow('out of range');
  });

  it('says how to trust a private authority, and then plays', async () => {
    const url = 'rediss://SECRET@localhost:TLS';
    await expect(open(url)).rejects.toThrow('NODE_EXTRA_CA_CERTS');
    const env = { LUDUS_REDIS_URL: fill(url), NODE_EXTRA_CA_CERTS: own.crt, LUDUS_SANDBOX: 'none' };
    const run = 'run connect4 builtin:random builtin:random --matches 2';
    expect(await ludus(run, { env })).toMatchObject({ status: 0 });
  });
});

it.runIf(has('redis-server')).each([
  ['in cluster mode', async () => ['--cluster-enabled', 'yes', '--cluster-port', await freePort()]],
  ['a replica', async () => ['--replicaof', '127.0.0.1', await freePort()]],
])('has doctor fail a Redis that is %s', async (words, flags) => {
  const server = await localRedis((await flags()).map(String));
  onTestFinished(server.stop);
  const env = { LUDUS_REDIS_URL: server.url, LUDUS_SANDBOX: 'none' };
  expect(await ludus('doctor', { env })).toMatchObject({
    status: 4,
    stdout: expect.stringMatching(`\nqueue +failed .* it is ${words}`),
  });
});
