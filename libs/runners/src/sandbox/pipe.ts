import type { Heard } from './answer-reader.ts';
import type { Supervisor } from './supervisor.ts';

/** So that whoever watches a silent process hears of it twice a second. */
const PULSE_MS = 500;
const QUIET_CPU_MS = 5;

/** The pipes of one match that have had input and owe an answer, each with whether another has owed one meanwhile. */
export type Owing = Map<Pipe, boolean>;

/** Carries bytes to and from a supervised process as they come, in place of one message and its answer at a time. */
export class Pipe {
  cpuMs = 0;
  waitedMs = 0;
  /** Of its CPU time, what it spent out of turn or in a turn that others shared. */
  asideMs = 0;
  /** How long it has neither computed nor passed a byte. */
  quietMs = 0;
  inputEnded = false;
  private unsent: Buffer[] = [];
  private waiting = false;
  private stopped = false;
  private held: Promise<void> | undefined;
  private release: (() => void) | undefined;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly owing: Owing = new Map(),
  ) {}

  write(bytes: Buffer): void {
    if (!this.inputEnded) this.unsent.push(bytes);
    this.wake();
  }

  end(): void {
    this.inputEnded = true;
    this.wake();
  }

  /** While it is held, the process gets no order, and so stops at its next write to a full pipe. */
  hold(held: boolean): void {
    if (held && !this.stopped) this.held ??= new Promise((resolve) => (this.release = resolve));
    else {
      this.release?.();
      this.held = undefined;
    }
  }

  /** Has `run` return. The process is left to be wiped. */
  stop(): void {
    this.stopped = true;
    this.hold(false);
    this.wake();
  }

  /** Until the process has ended or passed a limit, which the result tells, or until `stop`. */
  async run(
    budgetMs: number,
    onHeard: (output: Buffer, heard: Heard) => void,
  ): Promise<Heard | undefined> {
    while (!this.stopped) {
      const input = Buffer.concat(this.unsent.splice(0));
      if (input.length > 0) this.beginTurn();
      this.waiting = true;
      const heard = await this.supervisor.stream(
        input,
        this.inputEnded,
        Math.max(0, budgetMs - this.cpuMs),
        PULSE_MS,
      );
      this.waiting = false;
      const { status, cpuMs, output } = heard;
      this.cpuMs += cpuMs;
      this.waitedMs += heard.waitedMs;
      if (this.owing.get(this) ?? true) this.asideMs += cpuMs;
      if (output.length > 0 || (status !== 'reply' && status !== 'overdue'))
        this.owing.delete(this);
      const isQuiet = status === 'overdue' && cpuMs < QUIET_CPU_MS && input.length === 0;
      this.quietMs = isQuiet ? this.quietMs + PULSE_MS : 0;
      onHeard(status === 'reply' ? output : Buffer.alloc(0), heard);
      if (status !== 'reply' && status !== 'overdue') return heard;
      if (!this.held) continue;
      this.quietMs = Infinity;
      await this.held;
      this.quietMs = 0;
    }
    return undefined;
  }

  private beginTurn(): void {
    const { owing } = this;
    if (!owing.has(this)) owing.set(this, false);
    if (owing.size > 1) for (const pipe of owing.keys()) owing.set(pipe, true);
  }

  private wake(): void {
    if (this.waiting) this.supervisor.nudge();
    this.waiting = false;
  }
}
