// Runs the built `ludus` as a user would.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { vi } from 'vitest';
import { freshPostgres, freshRedis } from './backends.ts';
import { afterEachFile } from './clean-ups.ts';
import { tempFolder } from './files.ts';

const LUDUS = path.join(import.meta.dirname, '..', 'bin', 'ludus.js');
const WAIT = { timeout: 90_000, interval: 50 };

const running = new Set();
afterEachFile(() => Promise.all([...running].map((started) => started.stop('SIGKILL'))));

/** `command` is its words, or a string of them with single spaces between. `under` is a program that runs it. */
export function start(command, { cwd = tempFolder(), env = {}, under = [] } = {}) {
  const words = typeof command === 'string' ? command.split(' ') : command;
  const [program, ...args] = [...under, process.execPath, LUDUS, ...words];
  const child = spawn(program, args, {
    cwd,
    env: { PATH: process.env.PATH, ...env },
  });
  const output = { stdout: '', stderr: '' };
  for (const stream of ['stdout', 'stderr'])
    child[stream].setEncoding('utf8').on('data', (text) => (output[stream] += text));
  const ended = once(child, 'close').then(([status]) => {
    running.delete(started);
    return { status, ...output };
  });
  const started = {
    pid: child.pid,
    output,
    ended,
    stop(signal = 'SIGTERM') {
      child.kill(signal);
      return ended;
    },
  };
  running.add(started);
  return started;
}

export const ludus = (command, options) => start(command, options).ended;

/** The document that a command prints with --json; it must succeed. */
export async function ludusJson(command, options) {
  const { status, stdout, stderr } = await ludus(`${command} --json`, options);
  if (status !== 0) throw new Error(`ludus ${command} ended with ${status}: ${stderr}`);
  return JSON.parse(stdout);
}

/** Starts a service on a free port, and waits until it listens. */
export async function startService(command, options) {
  const service = start(command.includes('--port') ? command : `${command} --port 0`, options);
  const logs = () =>
    service.output.stdout
      .split('\n')
      .slice(0, -1)
      .map((line) => JSON.parse(line));
  const listening = () => logs().find(({ msg }) => msg === 'listening');
  await vi.waitUntil(() => listening() ?? !running.has(service), WAIT);
  if (!listening()) throw new Error(`ludus ${command} did not start: ${service.output.stderr}`);
  return { ...service, logs, url: listening().url };
}

/** A coordinator with no worker yet, until the test ends. `env` is what a command needs to use it. */
export async function startCoordinator({ onTestFinished }) {
  const service = async (command, env) => {
    const started = await startService(command, { env });
    onTestFinished(() => started.stop('SIGKILL'));
    return started;
  };
  const redis = { LUDUS_REDIS_URL: await freshRedis() };
  const { url } = await service('serve --jobs 0', {
    ...redis,
    LUDUS_DATABASE_URL: await freshPostgres(),
    LUDUS_ADMIN_TOKEN: 'admin-token',
  });
  const env = { LUDUS_SERVER: url, LUDUS_TOKEN: 'admin-token' };
  const addWorker = () =>
    service('worker --jobs 1', { ...redis, ...env, LUDUS_SANDBOX: 'bubblewrap' });
  return { env, addWorker };
}

/** The sum of a metric over its labels. */
export async function metric({ url }, name) {
  const lines = (await (await fetch(`${url}/metrics`)).text()).split('\n');
  const values = lines.filter((line) => line.startsWith(`${name} `) || line.startsWith(`${name}{`));
  return values.reduce((sum, line) => sum + Number(line.split(' ').at(-1)), 0);
}

function processes() {
  const table = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,stat=,args='], {
    encoding: 'utf8',
    // The table is the whole machine's, and each sandbox has its supervisor's 35 KB among its arguments.
    maxBuffer: Infinity,
  });
  const rows = table
    .trim()
    .split('\n')
    .map((line) => line.trim().split(/\s+/));
  return rows
    .filter(([, , state]) => !state.startsWith('Z'))
    .map(([pid, parent, , ...args]) => ({
      pid: Number(pid),
      parent: Number(parent),
      args: args.join(' '),
    }));
}

/** The isolate hosts of a process, which may be inside a sandbox's processes. */
export function hostsOf(owner) {
  const all = processes();
  const below = (pid) =>
    all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...below(child.pid)]);
  return below(owner)
    .filter(({ args }) => /^\S*node .*isolate-host/.test(args))
    .map(({ pid }) => pid);
}

export const stillRunning = (pids) =>
  processes()
    .map(({ pid }) => pid)
    .filter((pid) => pids.includes(pid));
