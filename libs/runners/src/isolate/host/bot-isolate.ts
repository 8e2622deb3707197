import { valuesOf, type Conditions, type ParameterValues } from '@ludus/contracts';
import {
  botStream,
  createRandom,
  excerpt,
  type Adapter,
  type Answer,
  type Fault,
  type Seat,
} from '@ludus/match';
import { seedOfIsolate } from '@ludus/match/node';
import { PROGRAM_FILE, joinParts, locateInStack, type Program } from '@ludus/programs';
import ivm from 'isolated-vm';
import { Doubt, longReplyFault, memoryFault, timeoutFault } from '../../match-record.ts';
import { appendLog, type TimedAnswer, type Timing } from '../wire.ts';
import { BotClock } from './bot-clock.ts';
import { CpuMeter } from './cpu-meter.ts';
import { REPEAT_SLACK, type Guard } from './guard.ts';
import { followClock } from './guest-clock.ts';
import { guest, type Dispatch, type GuestSetup } from './guest.ts';

/** Every match starts at the same instant, so that a bot which only prints the date stays reproducible. */
const EPOCH_MS = Date.UTC(2020, 0, 1);
/** `Symbol.for` outlives a context, and a new isolate costs less than collecting many dead contexts. */
const MATCHES_PER_ISOLATE = 48;
/** A call must take at least this long to allocate enough to matter. */
const HEAP_CHECK_AFTER_MS = 2;
const TIMED_OUT = 'Script execution timed out.';
/** What a bot gets for a buffer that would take it past its limit. */
const BUFFER_REFUSED = 'RangeError: Array buffer allocation failed';

interface Compiled {
  readonly isolate: ivm.Isolate;
  readonly guest: ivm.Script;
  readonly bot: ivm.Script;
  readonly namesTemporal: boolean;
  matches: number;
}

interface Sitting {
  readonly seat: Seat;
  readonly seed: number;
  readonly overrides?: ParameterValues | undefined;
  /** In an isolate with no earlier match's garbage to collect. */
  readonly fresh: boolean;
  cpuMs: number;
  /** Made by the first message. */
  scope?: { readonly context: ivm.Context; readonly dispatch: ivm.Reference<Dispatch> };
}

/** A fault that may be down to earlier matches, or to another bot in the host. */
export class DoubtfulFault extends Doubt {
  constructor(
    reason: string,
    readonly seat: Seat,
    readonly fault: Fault,
  ) {
    super(reason);
  }
}

export class UsedIsolateTimeout extends DoubtfulFault {}

const meter = new CpuMeter();

/** One bot's isolate, which gives it a fresh context for each match. */
export class BotIsolate {
  /** Set once the bot has turned out to lack the function that its protocol calls. */
  missingEntryPoint: string | undefined;
  private compiled: Compiled | undefined;
  private sitting: Sitting = { seat: 0, seed: 0, fresh: true, cpuMs: 0 };
  private readonly botClock = new BotClock();
  private readonly clock = new ivm.Callback(() => {
    const cpuMs = this.sitting.cpuMs + meter.elapsedMs();
    return EPOCH_MS + this.botClock.read(Math.floor(cpuMs * this.conditions.limits.clockScale));
  });
  /** Of the call under way. */
  private log = '';
  private readonly keepLog = new ivm.Callback((text: string) => {
    this.log = appendLog(this.log, text, this.conditions.limits.logKb);
    this.guard.relayLog(text);
  });

  constructor(
    private readonly program: Program,
    private readonly adapter: Adapter,
    private readonly conditions: Conditions,
    private readonly guard: Guard,
  ) {}

  sit(seat: Seat, seed: number, overrides?: ParameterValues): void {
    this.sitting = { seat, seed, overrides, fresh: this.compiled === undefined, cpuMs: 0 };
    this.botClock.reset();
  }

  /** The first message of a match loads the bot. `again` is the timing of the call that this one repeats. */
  ask(message: string, callNumber: number, again?: Timing): TimedAnswer {
    const { seat, fresh } = this.sitting;
    this.botClock.begin(again?.clock);
    const answer = this.call(message, callNumber, again);
    if (answer.fault?.kind === 'timeout' && !fresh)
      throw new UsedIsolateTimeout('a used isolate timed out', seat, answer.fault);
    const clock = this.botClock.readings;
    return clock === undefined ? answer : { ...answer, clock };
  }

  private call(message: string, callNumber: number, again: Timing | undefined): Answer {
    const { sitting, guard } = this;
    let packed: unknown;
    let thrown: { error: unknown } | undefined;
    this.log = '';
    guard.enter(sitting.seat, callNumber, again !== undefined);
    meter.start();
    try {
      if (sitting.scope)
        packed = sitting.scope.dispatch.applySync(undefined, [message], guard.callOptions());
      else packed = this.load(message);
    } catch (error) {
      thrown = { error };
    }
    const cpuMs = meter.elapsedMs();
    sitting.cpuMs += again?.cpuMs ?? cpuMs;
    const answer = thrown ? this.answerThrown(thrown.error, cpuMs) : this.unpack(packed, cpuMs);
    const brief = !thrown && cpuMs < HEAP_CHECK_AFTER_MS;
    const withinMemory =
      guard.leave(sitting.seat) &&
      (brief || this.heapFits()) &&
      answer.fault?.message !== BUFFER_REFUSED;
    // A call that was cut short may have left promise jobs behind, which must not run in another match.
    if (thrown || !withinMemory) this.dispose();

    if (!withinMemory) {
      const fault = { ...answer.fault, ...memoryFault(this.conditions) };
      if (!guard.careful)
        throw new DoubtfulFault('an isolate ran out of memory', sitting.seat, fault);
      return { ...answer, fault };
    }
    if (cpuMs > this.conditions.limits.moveMs + REPEAT_SLACK * (again?.cpuMs ?? 0)) {
      this.dispose();
      return answer.fault?.kind === 'timeout'
        ? answer
        : { ...answer, fault: timeoutFault(this.conditions.limits.moveMs) };
    }
    if (answer.fault?.kind === 'timeout')
      throw new Doubt('the wall clock ran out before the CPU time');
    return answer;
  }

  stand(): void {
    const { compiled, sitting } = this;
    if (!compiled) return;
    sitting.scope?.dispatch.release();
    sitting.scope?.context.release();
    if (++compiled.matches >= MATCHES_PER_ISOLATE) this.dispose();
  }

  dispose(): void {
    if (this.compiled?.isolate.isDisposed === false) this.compiled.isolate.dispose();
    this.compiled = undefined;
  }

  private compile(): Compiled {
    const { memoryMb, logKb, replyKb } = this.conditions.limits;
    const isolate = new ivm.Isolate({ memoryLimit: memoryMb });
    const values = [createRandom, followClock, this.adapter, logKb * 1024, replyKb * 1024]
      .map(String)
      .join();
    const source = joinParts(this.program);
    return {
      isolate,
      // Strict, so that a bot cannot reach the guest's functions through `caller`.
      guest: isolate.compileScriptSync(`'use strict';(${String(guest)})(${values})`, {
        filename: 'ludus',
      }),
      // The script's last value would otherwise be copied out of the isolate.
      bot: isolate.compileScriptSync(`${source}\n;void 0`, {
        filename: PROGRAM_FILE,
      }),
      namesTemporal: source.includes('Temporal'),
      matches: 0,
    };
  }

  private load(message: string): string {
    const { sitting } = this;
    const compiled = (this.compiled ??= this.compile());
    const context = compiled.isolate.createContextSync();
    const dispatch = compiled.guest.runSync(context, {
      reference: true,
    }) as ivm.Reference<Dispatch>;
    sitting.scope = { context, dispatch };
    const { parameters } = this.program;
    const setup: GuestSetup = {
      seed: seedOfIsolate(this.conditions, sitting.seed, sitting.seat),
      stream: botStream(sitting.seat),
      namesTemporal: compiled.namesTemporal,
      parameters: parameters && valuesOf(parameters, sitting.overrides),
    };
    dispatch.applySync(undefined, [
      message,
      JSON.stringify(setup),
      this.clock as never,
      this.keepLog as never,
    ]);
    // What came before is our work, not the bot's.
    meter.start();
    compiled.bot.runSync(context, this.guard.callOptions());
    return '';
  }

  private heapFits(): boolean {
    const isolate = this.compiled?.isolate;
    if (!isolate || isolate.isDisposed) return false;
    // One large allocation gets past isolated-vm's own limit.
    const heap = isolate.getHeapStatisticsSync();
    return heap.used_heap_size <= heap.heap_size_limit;
  }

  private unpack(packed: unknown, cpuMs: number): Answer {
    const whole = String(packed);
    let reply = whole;
    let fault: Fault | undefined;
    if (whole.startsWith('\0')) {
      reply = whole.slice(2);
      if (whole[1] === 'm') {
        this.missingEntryPoint = reply;
        fault = { kind: 'crash', message: `defines no function ${reply}` };
      } else if (whole[1] === 't') {
        const split = reply.lastIndexOf('\0');
        fault = this.located({ kind: 'crash', message: reply.slice(0, split) }, reply.slice(split));
      }
    }
    if (reply.length > this.conditions.limits.replyKb * 1024)
      fault ??= longReplyFault(this.conditions);
    return { reply, cpuMs, log: this.log, fault };
  }

  /** For a timeout, and for what the guest cannot catch: errors while loading, and rejected promises. */
  private answerThrown(error: unknown, cpuMs: number): Answer {
    const isError = error instanceof Error;
    const { wallTimeoutMs, careful } = this.guard;
    // The clock is checked too, since a bot can throw any message.
    const timedOut =
      isError && error.message === TIMED_OUT && !careful && meter.wallMs() >= wallTimeoutMs - 1;
    const fault: Fault = timedOut
      ? timeoutFault(this.conditions.limits.moveMs)
      : { kind: 'crash', message: isError ? String(error) : `threw ${String(error)}` };
    return {
      reply: '',
      cpuMs,
      log: this.lastWords(),
      fault: this.located(fault, isError ? error.stack : ''),
    };
  }

  /** With the lines that had not made up a bundle yet. */
  private lastWords(): string {
    try {
      this.sitting.scope?.dispatch.applySync(undefined, [], { timeout: 20 });
    } catch {
      // The isolate is gone, or the bot's promise jobs are looping still.
    }
    return this.log;
  }

  private located({ kind, message }: Fault, stack = ''): Fault {
    const source = locateInStack(this.program, stack);
    return { kind, message: excerpt(message), ...(source && { source }) };
  }
}
