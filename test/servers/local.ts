import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  chownSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { freePort } from '../ports.ts';

/** Each test takes a database of its own. */
export const REDIS_FLAGS = ['--save', '', '--databases', '1000'];

/** Debian keeps PostgreSQL's programs off the PATH. */
const DEBIAN_POSTGRES = '/usr/lib/postgresql';

function find(program, further = []) {
  const folders = [...(process.env.PATH ?? '').split(path.delimiter), ...further];
  return folders.map((folder) => path.join(folder, program)).find((file) => existsSync(file));
}

async function startUntil(ready, program, args, options = {}) {
  const child = spawn(program, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const closed = once(child, 'close');
  let output = '';
  await new Promise((resolve, reject) => {
    const hear = (chunk) => (output += chunk).includes(ready) && resolve(undefined);
    child.stdout.on('data', hear);
    child.stderr.on('data', hear);
    closed.then(() => reject(new Error(`${program} did not start:\n${output}`)), reject);
  });
  return { pid: child.pid, end: (signal) => child.kill(signal) && closed };
}

/** `crash` ends it without warning, and starts it again. */
async function keepRunning(crashSignal, ...command) {
  let server = await startUntil(...command);
  return {
    pid: server.pid,
    stop: async () => void (await server.end('SIGINT')),
    async crash() {
      await server.end(crashSignal);
      server = await startUntil(...command);
    },
  };
}

export async function localRedis(flags = []) {
  const program = find('redis-server');
  if (!program) return undefined;
  const port = await freePort();
  // Even with saving off, a replica writes a dump, and the next server in that folder would load it.
  const folder = mkdtempSync(path.join(tmpdir(), 'ludus-redis-'));
  const args = [
    '--port',
    String(port),
    '--bind',
    '127.0.0.1',
    '--dir',
    folder,
    ...REDIS_FLAGS,
    ...flags,
  ];
  const server = await keepRunning('SIGKILL', 'Ready to accept connections', program, args);
  return {
    ...server,
    url: `redis://127.0.0.1:${port}`,
    stop: () => server.stop().then(() => rmSync(folder, { recursive: true, force: true })),
  };
}

/** Unless it is `durable`, it never waits for the disk. `files` go into its folder, by name. */
export async function localPostgres({ durable = false, files = {}, flags = [] } = {}) {
  const versions = existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES) : [];
  const initdb = find(
    'initdb',
    versions.map((version) => path.join(DEBIAN_POSTGRES, version, 'bin')),
  );
  if (!initdb) return undefined;

  const folder = mkdtempSync(path.join(tmpdir(), 'ludus-postgres-'));
  // PostgreSQL refuses to run as root.
  const idOfNobody = (flag) => Number(execFileSync('id', [flag, 'nobody']));
  const user =
    process.getuid() === 0 ? { uid: idOfNobody('-u'), gid: idOfNobody('-g') } : undefined;
  if (user) chownSync(folder, user.uid, user.gid);
  const options = { ...user, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: 'C' } };
  execFileSync(
    initdb,
    ['-D', folder, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'],
    options,
  );
  for (const [name, text] of Object.entries(files)) {
    writeFileSync(path.join(folder, name), text, { mode: 0o600 });
    if (user) chownSync(path.join(folder, name), user.uid, user.gid);
  }

  const port = await freePort();
  const postgres = path.join(path.dirname(realpathSync(initdb)), 'postgres');
  const args = [
    '-D',
    folder,
    '-h',
    '127.0.0.1',
    '-p',
    String(port),
    '-k',
    '',
    ...(durable ? [] : ['-F']),
    ...flags,
  ];
  // SIGQUIT leaves it to recover from its log, as SIGKILL would, and also ends its other processes.
  const { stop, ...more } = await keepRunning(
    'SIGQUIT',
    'ready to accept connections',
    postgres,
    args,
    options,
  );
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    folder,
    ...more,
    stop: () => stop().then(() => rmSync(folder, { recursive: true })),
  };
}
