import { ServiceError, type Conditions } from '@ludus/contracts';
import type { Program } from '@ludus/programs';
import { Batch, type MatchRange } from '../batch.ts';
import { Doubt, settle, type OnDoubt } from '../doubt.ts';
import type { Played } from '../match-record.ts';
import type { SandboxChoice } from '../sandbox/settings.ts';
import { endOnAbort } from '../waiting.ts';
import { answerWith, faultOf, runControl, suspectedFault } from './control.ts';
import { HostProcess, type Ending, type Listeners, type Lost } from './host-process.ts';
import { findLauncher, type HostLauncher } from './launcher.ts';
import type { FirstPlay, Mode, Order, PlayOrder, Verdict } from './wire.ts';

const MAX_BLAMELESS_DEATHS = 3;

type IsolateRange = MatchRange & Pick<PlayOrder, 'programs'> & Pick<Order, 'game'>;

/** Those that were playing when a bot cost a host, and its match had not been announced. */
const watched = new WeakSet<Program>();

/** What a repeat must follow. After a loss that no bot can bring about, the match may start anew. */
function firstPlayOf(lost: Lost, conditions: Conditions): FirstPlay | undefined {
  const { firstPlay, suspicion } = lost;
  if (!firstPlay || firstPlay.fault) return firstPlay;
  if (!suspicion) return undefined;
  return { ...firstPlay, fault: suspectedFault(lost, firstPlay.next.budgetMs, conditions) };
}

/** Carries out one order at a time in an isolate host, which it replaces as often as bots end it. */
export class IsolateSlot {
  private host: HostProcess;

  constructor(
    private readonly launcher: HostLauncher,
    private readonly onDoubt: OnDoubt,
  ) {
    this.host = new HostProcess(launcher);
  }

  /** Whether the next order would go to the same host as the last. */
  get hasHost(): boolean {
    return this.host.usable;
  }

  /** The host runs the match loop, and holds all the bots. Its recording.ts holds a repeat to the first play. */
  play(range: IsolateRange, signal: AbortSignal, onMove?: () => void): Promise<Played[]> {
    const { conditions, programs } = range;
    const batch = new Batch(range, programs.length);
    let mode: Mode = 'fast';
    let firstPlay: FirstPlay | undefined;
    const onMatch = (match: Played) => {
      firstPlay = undefined;
      batch.add(match);
    };
    const orderForRest = (): PlayOrder => ({
      ...range,
      kind: 'play',
      first: batch.next,
      allowance: batch.allowance,
      mode,
      verdicts: [],
      firstPlay,
      watched: programs.every((program) => watched.has(program)),
    });
    const first = async (): Promise<void> => {
      const order = orderForRest();
      const ending = await this.run(order, signal, { onMatch, onMove });
      if (ending.done) return;
      mode = 'eager';
      firstPlay = firstPlayOf(ending, conditions);
      if (ending.suspicion && !firstPlay) for (const program of programs) watched.add(program);
      if (order.mode !== 'fast' || ending.alarm !== 'timeout') throw new Doubt(ending.reason);
      // The call may have had no timeout, and with one it may not need a careful play.
      this.onDoubt(ending.reason);
      return first();
    };
    const repeat = async () => {
      if (batch.next < range.end) onMatch(await this.playCarefully(orderForRest(), signal, onMove));
    };
    return batch.play(() => settle({ first, repeat }, this.onDoubt));
  }

  async run<Kind extends Order['kind']>(
    order: Order & { readonly kind: Kind },
    signal: AbortSignal,
    listeners?: Listeners,
  ): Promise<Ending<Kind>> {
    if (!this.host.usable) {
      await this.close();
      signal.throwIfAborted();
      this.host = new HostProcess(this.launcher);
    }
    const { host } = this;
    return endOnAbort(
      signal,
      () => host.end('it was cancelled'),
      () => host.run<Kind>(order, listeners),
    );
  }

  close(): Promise<void> {
    return this.host.end('it was closed');
  }

  /**
   * Plays the order's first match in a fresh host. If a bot brings that host down too, a further play with that
   * call answered for it lets the rules finish the match. The fault counts if the machine is sound.
   */
  private async playCarefully(
    order: PlayOrder,
    signal: AbortSignal,
    onMove?: () => void,
  ): Promise<Played> {
    const { conditions, programs } = order;
    const verdicts: Verdict[] = [];
    for (let deaths = 0, { firstPlay } = order; ;) {
      const played: Played[] = [];
      const ending = await this.run(
        { ...order, end: order.first + 1, mode: 'careful', verdicts, firstPlay },
        signal,
        { onMatch: (match) => played.push(match), onMove },
      );
      const [match] = played;
      if (match) {
        const all = [...verdicts.map(({ answer }) => answer), ...match.result.seats];
        if (all.some(({ fault }) => fault?.kind === 'memory' || fault?.kind === 'crash'))
          await runControl(this.launcher, conditions, programs.length);
        return match;
      }
      if (!ending.done && ending.blame) {
        const { call, cause, log } = ending.blame;
        const fault = faultOf(cause, call.budgetMs, conditions);
        firstPlay = firstPlayOf(ending, conditions);
        verdicts.push({ ...call, answer: answerWith(fault, call.budgetMs, log) });
      } else if (++deaths === MAX_BLAMELESS_DEATHS) {
        const reason = ending.done ? 'it sent no result' : ending.reason;
        throw new ServiceError(`the isolate host was lost ${deaths} times in one match: ${reason}`);
      }
    }
  }
}

/** Lends slots, and keeps their hosts warm between loans. It grows to the most that are lent at once. */
export class SlotPool {
  private readonly slots: IsolateSlot[] = [];
  private readonly idle: IsolateSlot[] = [];
  private launching: Promise<HostLauncher> | undefined;

  constructor(
    private readonly sandbox: SandboxChoice,
    private readonly onDoubt: OnDoubt,
  ) {}

  launcher(): Promise<HostLauncher> {
    return (this.launching ??= findLauncher(this.sandbox));
  }

  async addIdle(stop: AbortSignal): Promise<void> {
    const launcher = await this.launcher();
    if (!stop.aborted) this.idle.push(this.add(launcher));
  }

  async lend<Value>(
    stop: AbortSignal,
    work: (slot: IsolateSlot) => Promise<Value>,
  ): Promise<Value> {
    const launcher = await this.launcher();
    stop.throwIfAborted();
    const slot = this.idle.pop() ?? this.add(launcher);
    return work(slot).finally(() => this.idle.push(slot));
  }

  async close(): Promise<void> {
    await Promise.all(this.slots.map((slot) => slot.close()));
  }

  private add(launcher: HostLauncher): IsolateSlot {
    const slot = new IsolateSlot(launcher, this.onDoubt);
    this.slots.push(slot);
    return slot;
  }
}
