// A bot's process under its author's wrapper. It has no sandbox, no supervisor and no limit on time or memory.

import { InputError } from '@ludus/contracts';
import type { Message } from '@ludus/match';
import { killGroup, killWithGroup, quote } from '@ludus/programs';
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { constants } from 'node:os';
import path from 'node:path';
import which from 'which';
import { describeExit } from '../process/faults.ts';
import type { Invocation } from '../table/player.ts';
import { within } from '../waiting.ts';
import type { Wrapper } from './debugging.ts';

/** For a wrapper to write its report, first after the end of the input and then after SIGTERM. */
const PATIENCE_MS = 10_000;
const KEPT_LOG_LENGTH = 2 ** 20;

/** Descriptor 3 ends when Ludus does, even if that is killed, and this then ends the whole process group. */
const GUARD = `( (trap '' TERM; read _ <&3; kill -KILL 0) & ) </dev/null >/dev/null 2>&1`;

/**
 * The shell's line for a bot's command under a wrapper. A wrapper that begins with the bot's own interpreter, as
 * `node --inspect` does, takes the place of that. Throws an InputError if the two cannot be joined.
 */
export async function wrapCommand(wrapper: string, [program = '', ...words]: readonly string[]) {
  const [, tool = '', flags = ''] = /^\s*('[^']*'|"[^"]*"|\S*)(.*)$/s.exec(wrapper) ?? [];
  const name = tool.replace(/^(['"])(.*)\1$/s, '$2');
  const found = await which(name, { nothrow: true });
  if (found === null)
    throw new InputError(`--under begins with "${name}", and there is no such program`);
  // A shell that only starts the bot is left out, or the wrapper would watch that.
  const isShell = program === 'sh' && words[0] === '-c';
  const line = isShell ? (words[1] ?? '') : [program, ...words.map(quote)].join(' ');
  if (isShell && /[;&|\n]/.test(line))
    throw new InputError(`its "run" is more than one command, so --under cannot go before it`);
  const [, variables = '', first = '', rest = ''] =
    /^\s*((?:\w+=\S*\s+)*)(?:exec\s+)?(\S*)(.*)$/s.exec(line) ?? [];
  const own = isShell ? first + rest : [program, ...words].map(quote).join(' ');
  const command = first === path.basename(name) ? rest : own;
  const script = `${variables.replace(/(\S+)\s+/g, 'export $1\n')}exec 3<&- ${quote(path.resolve(found))}${flags} ${command}`;
  return ['-c', `${GUARD}\n${script}`, ...(isShell ? words.slice(2) : [])];
}

function isClosing(reply: Message['reply'], line: string, count: number): boolean {
  if (typeof reply === 'string') return true;
  if ('lines' in reply) return count >= reply.lines;
  if ('untilLine' in reply) return line.trimEnd() === reply.untilLine;
  return line.trim().split(/\s/, 1)[0] === reply.untilWord;
}

export class WrappedProcess {
  /** Once it has ended. */
  waitStatus: number | undefined;
  private readonly child: ChildProcessWithoutNullStreams;
  private readonly closed: Promise<true>;
  private readonly changes = new EventEmitter();
  private unread = '';
  private log = '';
  private isStopped = false;

  /** `invocation` has the arguments of `sh`. */
  constructor(
    { command, environment }: Invocation,
    folder: string,
    private readonly wrapper: Wrapper,
    private readonly maxLength: number,
  ) {
    const child = spawn('sh', command, {
      cwd: folder,
      env: environment,
      detached: true,
      stdio: ['pipe', 'pipe', 'pipe', 'pipe'],
    });
    this.child = child;
    // Its end is told by its exit.
    child.stdin.on('error', () => undefined);
    child.on('error', ({ message }) => wrapper.onOutput(`${message}\n`));
    child.on('exit', () => killGroup(child));
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      if ((this.unread += text).length > maxLength) child.stdout.pause();
      this.changes.emit('change');
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      this.log = (this.log + text).slice(-KEPT_LOG_LENGTH);
      wrapper.onOutput(text);
    });
    this.closed = new Promise((resolve) =>
      child.on('close', (code, signal) => {
        this.waitStatus = signal ? constants.signals[signal] : (code ?? 0) << 8;
        if (this.waitStatus !== 0 && !this.isStopped)
          wrapper.onFailure(describeExit(this.waitStatus));
        this.changes.emit('change');
        resolve(true);
      }),
    );
  }

  takeLog(): string {
    const { log } = this;
    this.log = '';
    return log;
  }

  /** Gives the reply without its last line break, or nothing if the process has ended or has written too much. */
  async ask(text: string, reply: Message['reply']): Promise<string | undefined> {
    const isChatter = typeof reply === 'object' && 'untilWord' in reply;
    this.child.stdin.write(text);
    if (reply === 'none') return '';
    for (let start = 0, count = 0; ;) {
      for (let end; (end = this.unread.indexOf('\n', start)) >= 0; start = end + 1) {
        if (!isClosing(reply, this.unread.slice(start, end), ++count)) continue;
        const answer = this.unread.slice(0, end);
        this.unread = this.unread.slice(end + 1);
        return answer;
      }
      if (isChatter && start > this.maxLength / 2)
        [this.unread, start] = [this.unread.slice(start), 0];
      if (this.waitStatus !== undefined || this.unread.length > this.maxLength) return undefined;
      this.child.stdout.resume();
      await once(this.changes, 'change');
    }
  }

  /** Ends its input after this text, and waits for the wrapper's report. Some bots never end by themselves. */
  async finish(text: string): Promise<void> {
    this.child.stdin.end(text);
    if (await within(PATIENCE_MS, this.closed)) return;
    this.wrapper.onNotice(
      `The bot has not ended ${PATIENCE_MS / 1000} s after its input did, so it is stopped`,
    );
    this.isStopped = true;
    this.child.kill('SIGTERM');
    await within(PATIENCE_MS, this.closed);
    await this.kill();
  }

  kill(): Promise<unknown> {
    this.isStopped = true;
    killWithGroup(this.child);
    // A process that has left the group may still hold these.
    for (const stream of this.child.stdio) stream?.destroy();
    return this.closed;
  }
}
