// A server whose memory is watched, and clients that take their time.

import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { connect } from 'node:net';
import { crc32, deflateRawSync } from 'node:zlib';
import { afterEachFile } from './clean-ups.ts';
import { callerOf } from './classroom.ts';
import { ludusJson, startService } from './command.ts';
import { tempFolder } from './files.ts';

export const MB = 2 ** 20;
export const IDLER = 'function make_move() { return PASS; }\n';

const cleanUps = [];
afterEachFile(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

function fromProc(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

const megabytesOf = (pid, field) =>
  Number(new RegExp(`${field}:\\s*(\\d+)`).exec(fromProc(pid, 'status'))?.[1] ?? 0) / 1024;

const descendantsOf = (pid) =>
  (fromProc(pid, `task/${pid}/children`).match(/\d+/g) ?? []).flatMap((child) => [
    child,
    ...descendantsOf(child),
  ]);

/** `peakMb` is the server's own peak, plus the most that was seen of its children together, as a pod counts them too. */
export async function startWatchedServer(members, settings = {}) {
  const tokens = { admin: 'the-admin', worker: 'the-worker' };
  const cwd = tempFolder();
  const made = await ludusJson(`tokens create ${members.join(' ')}`, { cwd, env: settings });
  for (const { name, token } of made.tokens) tokens[name] = token;
  const env = {
    LUDUS_SANDBOX: 'none',
    LUDUS_ADMIN_TOKEN: tokens.admin,
    LUDUS_WORKER_TOKEN: tokens.worker,
    ...settings,
  };
  const server = await startService('serve --jobs 1', { cwd, env });
  let childrenMb = 0;
  const timer = setInterval(() => {
    const now = descendantsOf(server.pid).reduce((sum, pid) => sum + megabytesOf(pid, 'VmRSS'), 0);
    childrenMb = Math.max(childrenMb, now);
  }, 20);
  cleanUps.push(() => clearInterval(timer));

  /** Sends a request's head, and reads nothing until it is told to. */
  async function openRequest(who, route, headers = {}) {
    const [method, path] = route.split(' ');
    const socket = connect(Number(new URL(server.url).port), '127.0.0.1');
    cleanUps.push(() => socket.destroy());
    await once(
      socket.on('error', () => undefined),
      'connect',
    );
    const all = {
      host: 'ludus',
      ...(tokens[who] && { authorization: `Bearer ${tokens[who]}` }),
      ...headers,
    };
    const lines = Object.entries(all).map(([name, value]) => `${name}: ${value}\r\n`);
    socket.write(`${method} /api/v1/${path} HTTP/1.1\r\n${lines.join('')}\r\n`);
    return socket;
  }
  const peakMb = () => megabytesOf(server.pid, 'VmHWM') + childrenMb;
  return { ...server, tokens, call: callerOf(server, tokens), openRequest, peakMb };
}

/** Reads no further than the status. */
export async function statusOf(socket) {
  await once(socket, 'readable');
  return Number(String(socket.read(12)).slice(9));
}

export function zipOf(files) {
  const fields = (...numbers) => Buffer.from(new Uint32Array(numbers).buffer);
  const [entries, directory] = [[], []];
  let offset = 0;
  for (const [name, content] of Object.entries(files)) {
    const packed = deflateRawSync(content);
    const shared = Buffer.concat([
      Buffer.from([20, 0, 0, 0, 8, 0]),
      fields(0, crc32(content), packed.length, Buffer.byteLength(content), name.length),
    ]);
    const entry = Buffer.concat([fields(0x04034b50), shared, Buffer.from(name), packed]);
    directory.push(
      fields(0x02014b50),
      Buffer.alloc(2),
      shared,
      Buffer.alloc(10),
      fields(offset),
      Buffer.from(name),
    );
    entries.push(entry);
    offset += entry.length;
  }
  const listing = Buffer.concat(directory);
  const end = fields(0x06054b50, 0, entries.length * 0x10001, listing.length, offset);
  return Buffer.concat([...entries, listing, end, Buffer.alloc(2)]);
}

export function zipForm(name, zip) {
  const form = new FormData();
  form.append('game', 'fruitbots');
  form.append('name', name);
  form.append('file', new Blob([zip]), 'bot.zip');
  return form;
}
