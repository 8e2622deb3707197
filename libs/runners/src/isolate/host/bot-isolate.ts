import { valuesOf, type Conditions } from '@ludus/contracts';
import type { GameCatalog } from '@ludus/games';
import {
  JSON_PROTOCOLS,
  botStream,
  excerpt,
  forIsolate,
  type Answer,
  type Fault,
  type FunctionTransport,
  type Protocol,
  type Seat,
} from '@ludus/match';
import { seedOfIsolate } from '@ludus/match/node';
import { joinParts, locateInStack, type Program } from '@ludus/programs/for-hosts';
import ivm from 'isolated-vm';
import { Doubt } from '../../doubt.ts';
import {
  longReplyFault,
  memoryFault,
  protocolOf,
  timeoutFault,
  type Declared,
} from '../../match-record.ts';
import { appendLog, type Call, type Place, type TimedAnswer, type Timing } from '../wire.ts';
import { BotClock } from './bot-clock.ts';
import { CompiledBot, type Scope } from './compiled-bot.ts';
import { EPOCH_MS } from './guest.ts';
import { CpuMeter, REPEAT_SLACK, type Guard } from './guard.ts';

/** A call must take at least this long to allocate enough to matter. */
const HEAP_CHECK_AFTER_MS = 2;
const TIMED_OUT = 'Script execution timed out.';
/** What a bot gets for a buffer that would take it past its limit. */
const BUFFER_REFUSED = 'RangeError: Array buffer allocation failed';

interface Sitting {
  readonly place: Place;
  /** In an isolate with no earlier match's garbage to collect. */
  readonly fresh: boolean;
  readonly expected: number;
  cpuMs: number;
  /** Made by the first message. */
  scope?: Scope;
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
  readonly protocol: Protocol & { readonly transport: FunctionTransport };
  /** Set once the bot has turned out to lack the function that its protocol calls. */
  missingEntryPoint: string | undefined;
  private compiled: CompiledBot | undefined;
  private sitting: Sitting = { place: { seat: 0, seed: 0 }, fresh: true, expected: 1, cpuMs: 0 };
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
    games: GameCatalog,
    private readonly program: Program,
    private readonly conditions: Conditions,
    private readonly guard: Guard,
  ) {
    // A host that only holds a bot is not sent a user's game.
    const game = conditions.gameHash
      ? { protocols: JSON_PROTOCOLS }
      : games.requireFacts(conditions);
    const protocol = forIsolate(protocolOf(game, program.protocol), program.dialect);
    if (!protocol) throw new Error(`no isolate speaks ${program.protocol}`);
    this.protocol = protocol;
  }

  /** `expected` is how many matches are likely still to be played, this one among them. */
  sit(place: Place, expected = 1): void {
    this.sitting = { place, fresh: this.compiled === undefined, expected, cpuMs: 0 };
    this.botClock.reset();
  }

  get declared(): Declared {
    return this.program;
  }

  /** The first message of a match loads the bot. `again` is the timing of the call that this one repeats. */
  ask(message: string, call: Call, again?: Timing): TimedAnswer {
    this.botClock.begin(again?.clock);
    const answer = this.call(message, call, again);
    if (answer.fault?.kind === 'timeout') this.guard.noteTimeout();
    if (answer.fault?.kind === 'timeout' && !this.sitting.fresh)
      throw new UsedIsolateTimeout('a used isolate timed out', call.seat, answer.fault);
    const clock = this.botClock.readings;
    return clock === undefined ? answer : { ...answer, clock };
  }

  private call(message: string, call: Call, again: Timing | undefined): Answer {
    const { sitting, guard } = this;
    const { seat, budgetMs } = call;
    let packed: unknown;
    let thrown: { error: unknown } | undefined;
    this.log = '';
    guard.enter(call, again !== undefined);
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
    const answer = thrown
      ? this.answerThrown(thrown.error, cpuMs, budgetMs)
      : this.unpack(packed, cpuMs);
    const brief = !thrown && cpuMs < HEAP_CHECK_AFTER_MS;
    const withinMemory =
      guard.leave(seat) &&
      (brief || this.compiled?.heapFits() === true) &&
      answer.fault?.message !== BUFFER_REFUSED;
    // A call that was cut short may have left promise jobs behind, which must not run in another match.
    if (thrown || !withinMemory) this.dispose();

    if (!withinMemory) {
      const fault = { ...answer.fault, ...memoryFault(this.conditions) };
      if (!guard.careful) throw new DoubtfulFault('an isolate ran out of memory', seat, fault);
      return { ...answer, fault };
    }
    if (cpuMs > budgetMs + REPEAT_SLACK * (again?.cpuMs ?? 0)) {
      this.dispose();
      return answer.fault?.kind === 'timeout'
        ? answer
        : { ...answer, fault: timeoutFault(budgetMs) };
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
    if (compiled.isSpent) this.dispose();
  }

  dispose(): void {
    this.compiled?.dispose();
    this.compiled = undefined;
  }

  private load(message: string): string {
    const { sitting, program, conditions, guard } = this;
    const compiled = (this.compiled ??= new CompiledBot(
      joinParts(program),
      this.protocol.transport.adapter,
      conditions.limits,
    ));
    const { context, dispatch } = (sitting.scope = compiled.takeScope(sitting.expected));
    const { seat, seed, parameters } = sitting.place;
    dispatch.applySync(undefined, [
      message,
      seedOfIsolate(conditions, seed, seat),
      botStream(seat),
      program.parameters && JSON.stringify(valuesOf(program.parameters, parameters)),
      this.clock as never,
      this.keepLog as never,
    ]);
    // What came before is our work, not the bot's.
    meter.start();
    compiled.script.runSync(context, guard.callOptions());
    return '';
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
  private answerThrown(error: unknown, cpuMs: number, budgetMs: number): Answer {
    const isError = error instanceof Error;
    const { wallTimeoutMs, careful } = this.guard;
    // The clock is checked too, since a bot can throw any message.
    const timedOut =
      isError && error.message === TIMED_OUT && !careful && meter.wallMs() >= wallTimeoutMs - 1;
    const fault: Fault = timedOut
      ? timeoutFault(budgetMs)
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
