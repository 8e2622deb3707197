import { ServiceError } from '@ludus/contracts';
import { GAME_FUNCTIONS, OpeningError, type Fault } from '@ludus/match';
import { GameError, killWithGroup } from '@ludus/programs';
import type { ChildProcess } from 'node:child_process';
import { constants } from 'node:os';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import type { Played } from '../match-record.ts';
import type { HostLauncher } from './launcher.ts';
import {
  FRAME_FD,
  HEARTBEAT_MS,
  NOTICE_FD,
  appendLog,
  asLine,
  type Call,
  type FirstPlay,
  type Frame,
  type Notice,
  type Order,
  type PlayOrder,
  type Recorded,
  type Replies,
} from './wire.ts';

const MISSED_HEARTBEATS = 30;
/** Memory that a bot left behind in the allocator is given back by starting again. */
const RETIRE_ABOVE_MB = 400;
/** Signals that a process brings on itself. Any other came from outside, and blames no bot. */
const CRASH_SIGNALS = ['SIGABRT', 'SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGTRAP'];

export type Cause = 'timeout' | 'memory' | 'crash';

export interface Lost {
  readonly done: false;
  readonly reason: string;
  readonly alarm?: Cause | undefined;
  /** In a careful play, the call that cost the host. */
  readonly blame?: { readonly call: Call; readonly cause: Cause; readonly log: string };
  /** If a bot could have brought this end about: what it would be charged with, if anything. */
  readonly suspicion?: { readonly cause: Cause | undefined; readonly fault: Fault | undefined };
  /** Of the match under way, as far as it was announced. */
  readonly firstPlay?: FirstPlay | undefined;
}

export type Ending<Kind extends Order['kind']> =
  { readonly done: true; readonly reply: Replies[Kind] } | Lost;

export interface Listeners {
  readonly onMatch?: (played: Played) => void;
  readonly onMove?: (() => void) | undefined;
}

interface Running extends Listeners {
  readonly resolve: (ending: Ending<Order['kind']>) => void;
  readonly reject: (error: Error) => void;
}

/** Bubblewrap reports a signal as a shell does. */
function describeStatus(code: number): string {
  const [signal] =
    Object.entries(constants.signals).find(([, number]) => number === code - 128) ?? [];
  return signal ?? `status ${code}`;
}

/** The parent's handle on one isolate host. Any order that does not end well ends the host. */
export class HostProcess {
  private readonly child: ChildProcess;
  private readonly closed: Promise<void>;
  private running: Running | undefined;
  private ready = false;
  private ending = false;
  private gone = false;
  private missedHeartbeats = 0;
  private stderr = '';
  private call: Call | null = null;
  /** Of the last careful call that wrote any. */
  private logged: { readonly call: Call; readonly log: string } | undefined;
  private alarm: Cause | undefined;
  private reason: string | undefined;
  private doubt: { readonly fault?: Fault | undefined } | undefined;
  private firstPlay: (FirstPlay & { readonly calls: Recorded[] }) | undefined;
  private readonly gamesSent = new Set<string>();
  private gameName = '';

  constructor(launcher: HostLauncher) {
    this.child = launcher.launch();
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
        this.onClose(signal ?? describeStatus(code ?? 0));
        resolve();
      });
    });
  }

  get usable(): boolean {
    return !this.ending;
  }

  run<Kind extends Order['kind']>(
    order: Order & { readonly kind: Kind },
    listeners: Listeners = {},
  ): Promise<Ending<Kind>> {
    const { firstPlay } = order as Partial<PlayOrder>;
    if (this.gone) return Promise.resolve({ done: false, reason: 'it had ended', firstPlay });
    this.firstPlay = firstPlay && { ...firstPlay, calls: [...firstPlay.calls] };
    this.logged = undefined;
    return new Promise((resolve, reject) => {
      this.running = { ...listeners, resolve: resolve as Running['resolve'], reject };
      this.child.stdin?.write(asLine(JSON.stringify({ ...order, game: this.unsentGame(order) })));
    });
  }

  end(reason: string): Promise<void> {
    this.ending = true;
    this.reason ??= reason;
    killWithGroup(this.child);
    // For a host that bubblewrap had not yet tied to its own life.
    this.child.stdin?.destroy();
    return this.closed;
  }

  private unsentGame({ game }: Order): Order['game'] {
    if (!game) return undefined;
    this.gameName = game.outline.name;
    if (this.gamesSent.has(game.hash)) return undefined;
    this.gamesSent.add(game.hash);
    return game;
  }

  private blameGame(problem: string, seed: number): void {
    void this.end(problem);
    this.takeRunning()?.reject(new GameError(this.gameName, problem, seed));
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
      case 'calls': {
        const { calls = [], next, fault } = this.firstPlay ?? {};
        calls.length = frame.from;
        for (const call of frame.calls) calls.push(call);
        const stillInDoubt = next?.seat === frame.next.seat && next.number === frame.next.number;
        this.firstPlay = { calls, next: frame.next, fault: stillInDoubt ? fault : undefined };
        break;
      }
      case 'log':
        this.logged = {
          call: frame.call,
          log: appendLog(this.logOf(frame.call), frame.text, frame.logKb),
        };
        break;
      case 'match':
        this.firstPlay = undefined;
        this.running?.onMatch?.({ result: frame.result, replay: attachment });
        break;
      case 'done':
        if (frame.rssMb && frame.rssMb > RETIRE_ABOVE_MB) void this.end('it had grown');
        this.takeRunning()?.resolve({ done: true, reply: frame.reply });
        break;
      case 'broken':
        this.blameGame(frame.problem, frame.seed);
        break;
      case 'no-opening':
        void this.end(frame.problem);
        this.takeRunning()?.reject(new OpeningError(frame.problem));
        break;
      case 'doubt':
        this.doubt = frame;
        void this.end(frame.reason);
        break;
      case 'error':
        void this.end(frame.message);
        this.takeRunning()?.reject(new ServiceError(`the isolate host failed: ${frame.message}`));
    }
  }

  private logOf({ seat, number }: Call): string {
    const { logged } = this;
    return logged?.call.seat === seat && logged.call.number === number ? logged.log : '';
  }

  private onNotice(notice: Notice): void {
    this.missedHeartbeats = 0;
    if (this.alarm) return;
    if (notice.kind === 'alive' && notice.moved) this.running?.onMove?.();
    if (notice.kind === 'call') this.call = notice.call;
    if (notice.kind === 'alarm') this.alarm = notice.cause;
    if (notice.kind === 'stuck')
      this.blameGame(`${GAME_FUNCTIONS[notice.inside] ?? ''} ${notice.how}`, notice.seed);
  }

  private onClose(how: string): void {
    this.ending = this.gone = true;
    const running = this.takeRunning();
    const hung = this.missedHeartbeats > MISSED_HEARTBEATS;
    if (!this.ready && (hung || CRASH_SIGNALS.concat('status 1').includes(how))) {
      const said = /^\w*Error\b.*/m.exec(this.stderr)?.[0] ?? this.stderr.trim();
      // Node aborts or hangs without a word when it cannot start a thread.
      const words = said || 'the machine may be short of threads or memory';
      running?.reject(
        new ServiceError(
          `the isolate host cannot start (${hung ? 'it hung' : how}): ${words}. Try "ludus doctor"`,
        ),
      );
      return;
    }
    let cause = this.alarm;
    // V8's words only name the fault. Whether it is the bot's is for a control to show.
    if (CRASH_SIGNALS.includes(how))
      cause ??= /out of memory|OOM|invalid (table )?size/i.test(this.stderr) ? 'memory' : 'crash';
    running?.resolve({
      done: false,
      alarm: this.alarm,
      reason: this.reason ?? (this.alarm ? `a ${this.alarm} alarm` : `it ended with ${how}`),
      firstPlay: this.firstPlay,
      ...((cause ?? this.doubt) && { suspicion: { cause, fault: this.doubt?.fault } }),
      ...(cause && this.call && { blame: { call: this.call, cause, log: this.logOf(this.call) } }),
    });
  }
}
