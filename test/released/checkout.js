// Drives a built checkout through its command and its REST API, so that the generator and the tests do the same.

import Libsql from 'libsql';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { INPUTS } from './inputs.js';

export const ADMIN_TOKEN = 'the-admin-token-of-the-pinned-store';

/** Workers are named after their machine, whose name does not belong in a fixture. */
const RENAME_HOST = `data:text/javascript,${encodeURIComponent(`
  import os from 'node:os';
  import { syncBuiltinESMExports } from 'node:module';
  os.hostname = () => 'pinned';
  syncBuiltinESMExports();`)}`;

export async function until(what, look) {
  for (const giveUpAt = Date.now() + 150_000; Date.now() < giveUpAt; await sleep(10)) {
    const found = await look();
    if (found) return found;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** Calls a server's REST API with this token, and throws on a refusal. */
export function restClient(url, token) {
  async function send(method, route, body, type = 'application/json') {
    const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': type }) };
    const answer = await fetch(`${url}/api/v1/${route}`, { method, headers, body });
    const text = await answer.text();
    if (!answer.ok) throw new Error(`${method} ${route} gave ${answer.status}: ${text}`);
    return JSON.parse(text);
  }
  const get = (route) => send('GET', route);
  return {
    get,
    post: (route, body) => send('POST', route, body && JSON.stringify(body)),
    postList: (query, lines) =>
      send(
        'POST',
        `evaluations/list?${query}`,
        lines.map((line) => `${JSON.stringify(line)}\n`).join(''),
        'application/x-ndjson',
      ),
    async getAll(route) {
      const items = [];
      for (let cursor = ''; cursor !== null;) {
        const page = await get(
          `${route}?limit=1000${cursor && `&cursor=${encodeURIComponent(cursor)}`}`,
        );
        items.push(...page.items);
        cursor = page.next;
      }
      return items;
    },
    ended: (id) =>
      until(`evaluation ${id} to end`, async () => {
        const evaluation = await get(`evaluations/${id}`);
        return evaluation.status !== 'running' && evaluation;
      }),
  };
}

/** A user of one checkout, in a working folder that holds the inputs. */
export class User {
  #children = new Set();

  /** Without a location, the store is a new one in the working folder. */
  constructor(checkout, { dataFolder, databaseUrl } = {}) {
    this.checkout = checkout;
    this.folder = mkdtempSync(path.join(tmpdir(), 'ludus-released-'));
    this.dataFolder = dataFolder || path.join(this.folder, '.ludus');
    this.env = {
      PATH: process.env.PATH,
      LUDUS_DATA: this.dataFolder,
      ...(databaseUrl && { LUDUS_DATABASE_URL: databaseUrl }),
    };
    for (const [name, text] of Object.entries(INPUTS)) {
      mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
      writeFileSync(path.join(this.folder, name), text);
    }
  }

  /** What a command prints with --json. Its words have single spaces between them. */
  async json(command, env) {
    const { status, stdout, stderr } = await this.#start(`${command} --json`, env).ended;
    // 1 and 3 are verdicts.
    if (![0, 1, 3].includes(status) || stdout === '')
      throw new Error(`ludus ${command} ended with ${status}: ${stderr}`);
    return JSON.parse(stdout);
  }

  async serve() {
    const { child, output, ended } = this.#start('serve --port 0 --jobs 1', {
      LUDUS_ADMIN_TOKEN: ADMIN_TOKEN,
    });
    const url = await until('the server to listen', () => {
      if (child.exitCode !== null) throw new Error(`The server did not start: ${output.stderr}`);
      const lines = output.stdout.split('\n').slice(0, -1);
      return lines.map((line) => JSON.parse(line)).find(({ msg }) => msg === 'listening')?.url;
    });
    const withToken = (token) => ({
      ...restClient(url, token),
      json: (command) => this.json(command, { LUDUS_SERVER: url, LUDUS_TOKEN: token }),
    });
    const stop = (signal = 'SIGTERM') => (child.kill(signal), ended);
    return { url, admin: withToken(ADMIN_TOKEN), withToken, stop };
  }

  /** Only for what no answer shows, and only on SQLite. */
  readRows(query, ...values) {
    const database = new Libsql(path.join(this.dataFolder, 'ludus.db'), { timeout: 30_000 });
    try {
      return database.prepare(query).all(values);
    } finally {
      database.close();
    }
  }

  async close() {
    await Promise.all(
      [...this.#children].map(({ child, ended }) => (child.kill('SIGKILL'), ended)),
    );
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #start(command, env) {
    const ludus = path.join(this.checkout, 'bin', 'ludus.js');
    const child = spawn(process.execPath, ['--import', RENAME_HOST, ludus, ...command.split(' ')], {
      cwd: this.folder,
      env: { ...this.env, ...env },
    });
    const output = { stdout: '', stderr: '' };
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
    const ended = once(child, 'close').then(([status]) => {
      this.#children.delete(started);
      return { status, ...output };
    });
    const started = { child, output, ended };
    this.#children.add(started);
    return started;
  }
}
