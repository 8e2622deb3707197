import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { createInterface } from 'node:readline';
import { CORES, measure } from './measure.js';

export const here = (...steps) => path.join(import.meta.dirname, ...steps);
const LUDUS = here('..', 'bin', 'ludus.js');
export const ludusWith = (options, ...args) => measure(process.execPath, [LUDUS, ...args], options);
export const ludus = (...args) => ludusWith({}, ...args);

// The user's own server or store would be measured, and written to.
for (const name of Object.keys(process.env))
  if (/^LUDUS_(?!IMAGE|CGROUP)/.test(name)) delete process.env[name];

export async function withFolder(work) {
  const folder = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The whole command, from start-up to stored results and standings, with a job for each core. */
export function runLudus(words, matches, { cores = CORES, server, data, ...options } = {}) {
  return withFolder(async (folder) => {
    const place = server ? ['--server', server] : ['--data', data ?? folder];
    const how = server ? ['--fresh'] : ['--jobs', cores.length];
    const command = ['run', ...words, '--matches', matches, ...place, ...how, '--json'];
    const measured = await ludusWith({ cores, ...options }, ...command);
    const { matches: stored, standings } = JSON.parse(measured.stdout);
    if (stored !== matches) throw new Error(`${stored} of ${matches} matches were stored`);
    if (standings.some(({ faults }) => Object.values(faults).some(Boolean)))
      throw new Error(`a bot had a fault in: ${words.join(' ')}`);
    return measured;
  });
}

/** Those of the latest evaluation in a store. */
export async function matchesIn(data) {
  return JSON.parse((await ludus('matches', '--json', '--data', data)).stdout).matches;
}

/** The mean length of a match. */
export function turnsOf(words, matches) {
  return withFolder(async (data) => {
    await ludus('run', ...words, '--matches', matches, '--data', data);
    const { stdout } = await ludus('matches', '--csv', '--data', data);
    const rows = stdout.trim().split('\n').slice(1);
    return rows.reduce((sum, row) => sum + Number(row.split(',')[2]), 0) / rows.length;
  });
}

/** Starts one of the services, and waits until it listens. */
export async function startService(words, env) {
  const child = spawn(process.execPath, [LUDUS, ...words, '--port', '0'], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const ended = once(child, 'exit');
  for await (const line of createInterface(child.stdout)) {
    const { msg, url } = JSON.parse(line);
    if (msg !== 'listening') continue;
    setImmediate(() => child.stdout.resume());
    return { url, pid: child.pid, stop: () => child.kill() && ended };
  }
  throw new Error(`ludus ${words[0]} did not start`);
}
