import type { Answer, Fault } from '@ludus/match';
import { killGroup } from '@ludus/programs';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import type { Readable } from 'node:stream';

const MAX_LINE_LENGTH = 2 ** 20;
/** For a bot to end by itself once its pipes are closed. The original waits for ever. */
const GRACE_MS = 1000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const LATE = Symbol('late');
export type Crash = 'Segfault' | 'Bus error';

export interface Player {
  /** False if the player is no longer there to read it. */
  send(text: string): Promise<boolean | typeof LATE>;
  /** With its newline, which only what is left at the end of its output lacks. */
  nextLine(): Promise<string | typeof LATE>;
  dismiss(): Promise<Crash | undefined>;
}

export const answered = (reply: string, fault?: Fault): Answer => ({
  reply,
  cpuMs: 0,
  log: '',
  fault,
});

async function within<Value>(limitMs: number, work: Promise<Value>): Promise<Value | typeof LATE> {
  if (limitMs <= 0) return work;
  let timer;
  const late = new Promise<typeof LATE>((resolve) => {
    timer = setTimeout(resolve, Math.min(limitMs, LONGEST_TIMER_MS), LATE);
  });
  try {
    return await Promise.race([work, late]);
  } finally {
    clearTimeout(timer);
  }
}

/** Not `readline`, which ends a line at a lone CR too, and would hold all that a bot can print. */
async function* linesOf(stream: Readable): AsyncGenerator<string, void> {
  let partial = '';
  for await (const chunk of stream.setEncoding('utf8') as AsyncIterable<string>) {
    const lines = chunk.split('\n');
    lines[0] = partial + (lines[0] ?? '');
    partial = lines.pop() ?? '';
    yield* lines.map((line) => `${line}\n`);
    if (partial.length > MAX_LINE_LENGTH) return;
  }
  yield partial;
}

function lineReader(stream: Readable, limitMs: number): Player['nextLine'] {
  const lines = linesOf(stream);
  const read = () =>
    lines.next().then(
      ({ value }) => value ?? '',
      () => '',
    );
  // One line ahead, since Node discards the output of a child that exits with nobody listening.
  let ahead = read();
  return () => {
    const line = ahead;
    ahead = read();
    return within(limitMs, line);
  };
}

export function personAtTerminal(limitMs: number): Player {
  return {
    send: () => Promise.resolve(true),
    nextLine: lineReader(process.stdin, limitMs),
    dismiss: () => Promise.resolve(undefined),
  };
}

const SHELL_SYNTAX = /[*?{}[\]<>()~&|\\$;'`"\n#]|^\s*(\w+=|(exec|eval|exit|\.|:|!)(\s|$))/;

/** Like Ruby, it uses a shell only where the line needs one, so that a missing program is noticed. */
function wordsOf(command: string): string[] {
  return SHELL_SYNTAX.test(command) ? ['/bin/sh', '-c', command] : command.trim().split(/[ \t]+/);
}

function crashOf(signal: NodeJS.Signals | null): Crash | undefined {
  if (signal === 'SIGSEGV') return 'Segfault';
  // The original looks for the number 10, which is SIGBUS only on macOS.
  return signal && (signal === 'SIGBUS' || constants.signals[signal] === 10)
    ? 'Bus error'
    : undefined;
}

/** A command line, as 42's referee runs it. Rejects if it cannot start. */
export const launch = (command: string, limitMs: number) =>
  start(wordsOf(command), limitMs, 'inherit');

/** A path, as 01-edu's engine runs it: with no arguments, and its stderr unseen. */
export const launchProgram = (path: string, limitMs: number) => start([path], limitMs, 'ignore');

async function start(
  [program = '', ...words]: readonly string[],
  limitMs: number,
  stderr: 'inherit' | 'ignore',
): Promise<Player> {
  // In a process group of its own, so that its children can be ended with it.
  const child = spawn(program, words, { stdio: ['pipe', 'pipe', stderr], detached: true });
  const kill = () => killGroup(child);
  process.once('exit', kill);
  const exited = new Promise((resolve) => child.once('exit', resolve));
  await once(child, 'spawn');
  // A failed write reaches its callback as well.
  child.stdin.on('error', () => undefined);
  return {
    send: (text) =>
      within(limitMs, new Promise((done) => child.stdin.write(text, (error) => done(!error)))),
    nextLine: lineReader(child.stdout, limitMs),
    async dismiss() {
      child.stdin.destroy();
      child.stdout.destroy();
      await within(GRACE_MS, exited);
      kill();
      process.off('exit', kill);
      return crashOf(child.signalCode);
    },
  };
}
