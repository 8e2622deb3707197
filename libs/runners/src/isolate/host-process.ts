import { ServiceError, type MatchResult } from '@ludus/contracts';
import { spawn, type ChildProcess } from 'node:child_process';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import {
  FRAME_FD,
  HEARTBEAT_MS,
  NOTICE_FD,
  type Call,
  type Frame,
  type Notice,
  type Order,
} from './wire.ts';

/** A file in the built bundle's folder; the build and the test runner each define it. */
declare const LUDUS_BUNDLE_URL: string;

const NODE_FLAGS = [
  '--no-node-snapshot',
  // So that the process's CPU time is the bot's: see cpu-meter.ts.
  '--single-threaded',
  // Left alone, the host's young generation grows to over 100 MB, which would pass for a bot's memory.
  '--max-semi-space-size=1',
  // Makes a context sooner. A bot that exploits the fixed hash seed only wastes its own time.
  '--no-rehash-snapshot',
  // No isolate lives long enough to gain by it.
  '--no-flush-bytecode',
  // Optimized code is lost with its context, so it pays only for functions ten times as hot as usual.
  ...(process.versions.node.startsWith('20.') ? [] : ['--invocation-count-for-maglev=4000']),
];
const MISSED_HEARTBEATS = 30;
/** Memory that a bot left behind in the allocator is given back by starting again. */
const RETIRE_ABOVE_MB = 400;
/** Signals that a process brings on itself. Any other came from outside, and blames no bot. */
const CRASH_SIGNALS = ['SIGABRT', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGTRAP'];

export interface Played {
  readonly result: MatchResult;
  readonly replay: string;
}

export type Cause = 'timeout' | 'memory' | 'crash';

export type Ending =
  | { readonly done: true; readonly problem: string | undefined }
  | {
      readonly done: false;
      readonly reason: string;
      readonly alarm: Cause | undefined;
      readonly blame?: Call & { readonly cause: Cause };
    };

interface Running {
  readonly onMatch: (played: Played) => void;
  readonly resolve: (ending: Ending) => void;
  readonly reject: (error: Error) => void;
}

/** The parent's handle on one isolate host. Any order that does not end well ends the host. */
export class HostProcess {
  private readonly child: ChildProcess;
  private readonly closed: Promise<void>;
  private running: Running | undefined;
  private ready = false;
  private ending = false;
  private missedHeartbeats = 0;
  private stderr = '';
  private call: Call | null = null;
  private alarm: Cause | undefined;
  private reason: string | undefined;

  constructor() {
    const script = fileURLToPath(new URL('isolate-host.js', LUDUS_BUNDLE_URL));
    this.child = spawn(process.execPath, [...NODE_FLAGS, script], {
      env: { TZ: 'UTC' },
      cwd: '/',
      stdio: ['pipe', 'ignore', 'pipe', 'pipe', 'pipe'],
      // Its own process group, so that Ctrl-C reaches only us.
      detached: true,
    });
    const { child } = this;
    child.on('error', (error) => (this.stderr = error.message));
    // A host that dies while we write to it is reported by 'close'.
    child.stdin?.on('error', () => undefined);
    child.stderr?.on(
      'data',
      (chunk) => (this.stderr = (this.stderr + String(chunk)).slice(0, 4000)),
    );
    this.readLines(FRAME_FD, (line) => {
      const tab = line.indexOf('\t');
      this.onFrame(JSON.parse(line.slice(0, tab)) as Frame, line.slice(tab + 1));
    });
    this.readLines(NOTICE_FD, (line) => {
      this.onNotice(JSON.parse(line) as Notice);
    });
    // Counted in ticks and not by the clock, so that a pause of this process is not held against the host.
    const pulse = setInterval(() => {
      if (++this.missedHeartbeats > MISSED_HEARTBEATS) void this.end('it stopped responding');
    }, HEARTBEAT_MS);
    this.closed = new Promise((resolve) => {
      child.on('close', (code, signal) => {
        clearInterval(pulse);
        this.onClose(signal ?? `status ${String(code)}`);
        resolve();
      });
    });
  }

  get usable(): boolean {
    return !this.ending;
  }

  run(order: Order, onMatch: Running['onMatch']): Promise<Ending> {
    return new Promise((resolve, reject) => {
      this.running = { onMatch, resolve, reject };
      this.child.stdin?.write(`${JSON.stringify(order)}\n`);
    });
  }

  end(reason: string): Promise<void> {
    this.ending = true;
    this.reason ??= reason;
    this.child.kill('SIGKILL');
    return this.closed;
  }

  private readLines(fd: number, onLine: (line: string) => void): void {
    const input = this.child.stdio[fd] as Readable;
    createInterface({ input })
      .on('error', () => void this.end('its pipe broke'))
      .on('line', (line) => {
        try {
          // A line that the host's death cut short has no closing brace.
          if (line.endsWith('}') || line.endsWith('\t')) onLine(line);
        } catch {
          void this.end('it sent a garbled message');
        }
      });
  }

  private takeRunning(): Running | undefined {
    const { running } = this;
    this.running = undefined;
    return running;
  }

  private onFrame(frame: Frame, attachment: string): void {
    switch (frame.kind) {
      case 'ready':
        this.ready = true;
        break;
      case 'match':
        this.running?.onMatch({ result: frame.result, replay: attachment });
        break;
      case 'done':
        if (frame.rssMb > RETIRE_ABOVE_MB) void this.end('it had grown');
        this.takeRunning()?.resolve({ done: true, problem: frame.problem });
        break;
      case 'doubt':
        void this.end(frame.reason);
        break;
      case 'error':
        void this.end(frame.message);
        this.takeRunning()?.reject(new ServiceError(`the isolate host failed: ${frame.message}`));
    }
  }

  private onNotice(notice: Notice): void {
    this.missedHeartbeats = 0;
    if (this.alarm) return;
    if (notice.kind === 'call') this.call = notice.call;
    if (notice.kind === 'alarm') this.alarm = notice.cause;
  }

  private onClose(how: string): void {
    this.ending = true;
    const running = this.takeRunning();
    if (!this.ready && CRASH_SIGNALS.concat('status 1').includes(how)) {
      const words = /^\w*Error\b.*/m.exec(this.stderr)?.[0] ?? this.stderr.trim();
      running?.reject(
        new ServiceError(`the isolate host cannot start (${how}): ${words}. Try "ludus doctor"`),
      );
      return;
    }
    let cause = this.alarm;
    if (CRASH_SIGNALS.includes(how))
      cause ??= /out of memory|OOM|invalid (table )?size/i.test(this.stderr) ? 'memory' : 'crash';
    running?.resolve({
      done: false,
      alarm: this.alarm,
      reason: this.reason ?? (this.alarm ? `a ${this.alarm} alarm` : `it ended with ${how}`),
      ...(cause && this.call && { blame: { ...this.call, cause } }),
    });
  }
}
