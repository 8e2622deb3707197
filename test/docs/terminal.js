import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

const TIMEOUT_MS = 15 * 60_000;

/** One bash, so that a page's variables and background jobs last from one command to the next. */
export class Terminal {
  #bash;
  #statuses;
  #ended;
  #logs;
  #count = 0;

  constructor({ cwd, env, logs }) {
    // In a process group of its own, whose id ends all that the page has started.
    this.#bash = spawn('bash', { cwd, env, detached: true, stdio: ['pipe', 'pipe', 'ignore'] });
    this.#bash.stdin.on('error', () => {}); // `run` reports a shell that has ended.
    this.#statuses = createInterface(this.#bash.stdout)[Symbol.asyncIterator]();
    this.#ended = once(this.#bash, 'close');
    this.#logs = logs;
  }

  /** The status is undefined if the shell has ended, as it does when a command takes too long. */
  async run(command) {
    const file = `${this.#logs}/${++this.#count}`;
    writeFileSync(`${file}.sh`, `${command}\n`);
    writeFileSync(`${file}.log`, '');
    const started = performance.now();
    const timer = setTimeout(() => void this.close(), TIMEOUT_MS);
    this.#bash.stdin.write(`. '${file}.sh' >'${file}.log' 2>&1 </dev/null; echo $?\n`);
    const { value, done } = await this.#statuses.next();
    clearTimeout(timer);
    return {
      status: done ? undefined : Number(value),
      seconds: (performance.now() - started) / 1000,
      log: `${file}.log`,
      output: readFileSync(`${file}.log`, 'utf8'),
    };
  }

  async close() {
    try {
      process.kill(-this.#bash.pid, 'SIGTERM');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
    await this.#ended;
  }
}
