import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';

export const ROOT = path.join(import.meta.dirname, '..', '..');

/** Returns stdout, and throws with stderr unless the program succeeds. `command` is as in ../command.ts. */
export async function run(command, { input = undefined, env = {}, cwd = ROOT } = {}) {
  const [program, ...words] = typeof command === 'string' ? command.split(' ') : command;
  const options = { cwd, env: { ...process.env, ...env }, maxBuffer: 2 ** 26 };
  const running = promisify(execFile)(program, words, options);
  running.child.stdin.on('error', () => undefined).end(input);
  return (await running).stdout.trim();
}

/** Every line of JSON in a service's log. */
export const logEntries = (text) =>
  text
    .split('\n')
    .filter((line) => line.startsWith('{'))
    .map((line) => JSON.parse(line));
