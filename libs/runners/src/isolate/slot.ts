import { ServiceError, type Conditions } from '@ludus/contracts';
import type { Conformance } from '@ludus/games';
import type { Answer, Exchange, PlayedMatch } from '@ludus/match';
import type { GameCode, Program } from '@ludus/programs';
import { Doubt, SLICE_BYTES, SLICE_MS, type Played } from '../match-record.ts';
import { runControl } from './control.ts';
import { HostProcess, faultOf, suspectedFault, type Ending, type Lost } from './host-process.ts';
import type { HostLauncher } from './launcher.ts';
import type { FirstPlay, Order, PlayOrder, RefereeOrder, Verdict } from './wire.ts';

const MAX_BLAMELESS_DEATHS = 3;
/** A bot that takes longer to start is let through to its matches. */
const CHECK_MS = 1000;

export type MatchRange = Pick<
  PlayOrder & Order,
  'game' | 'conditions' | 'programs' | 'parameters' | 'seed' | 'first' | 'end'
>;

/** Those that were playing when a bot cost a host, and its match had not been announced. */
const watched = new WeakSet<Program>();

/** What a repeat must follow. After a loss that no bot can bring about, the match may start anew. */
function firstPlayOf(lost: Lost, conditions: Conditions): FirstPlay | undefined {
  const { firstPlay, suspicion } = lost;
  if (!firstPlay || firstPlay.fault) return firstPlay;
  return suspicion && { ...firstPlay, fault: suspectedFault(lost, conditions) };
}

/** Plays one match at a time in an isolate host, which it replaces as often as bots end it. */
export class IsolateSlot {
  private host: HostProcess;

  constructor(
    private readonly launcher: HostLauncher,
    private readonly onDoubt: (reason: string) => void,
  ) {
    this.host = new HostProcess(launcher);
  }

  /** The range's matches in order: all of them, or at least one whole sample. */
  async play(range: MatchRange, signal?: AbortSignal, onMove?: () => void): Promise<Played[]> {
    const played: Played[] = [];
    const stopAt = performance.now() + SLICE_MS;
    let sliceBytes = SLICE_BYTES;
    let firstPlay: FirstPlay | undefined;
    const keep = (match: Played) => {
      firstPlay = undefined;
      played.push(match);
      sliceBytes -= match.replay.length;
    };
    for (let mode: 'fast' | 'eager' = 'fast'; ; mode = 'eager') {
      const sliceMs = stopAt - performance.now();
      const first = range.first + played.length;
      const spent = played.length > 0 && !firstPlay && (sliceMs <= 0 || sliceBytes <= 0);
      if (first === range.end || (spent && first % range.programs.length === 0)) return played;

      const order: PlayOrder = {
        ...range,
        kind: 'play',
        first,
        sliceMs,
        sliceBytes,
        mode,
        verdicts: [],
        firstPlay,
        watched: range.programs.every((program) => watched.has(program)),
      };
      const ending = await this.run(order, keep, signal, onMove);
      if (ending.done) return played;
      this.onDoubt(ending.reason);
      firstPlay = firstPlayOf(ending, range.conditions);
      if (ending.suspicion && !firstPlay)
        for (const program of range.programs) watched.add(program);
      // The call may have had no timeout, and with one it may not need a careful play.
      if (mode === 'fast' && ending.alarm === 'timeout') continue;
      const next = range.first + played.length;
      if (next < range.end)
        keep(
          await this.settle({ ...order, first: next, end: next + 1, firstPlay }, signal, onMove),
        );
    }
  }

  /** Why the bot cannot play at all, if that is so. */
  async check(
    conditions: Conditions,
    program: Program,
    signal?: AbortSignal,
  ): Promise<string | undefined> {
    const limits = { ...conditions.limits, moveMs: CHECK_MS };
    const order: Order = { kind: 'check', conditions: { ...conditions, limits }, program };
    const ending = await this.run(order, () => undefined, signal);
    return ending.done ? ending.problem : undefined;
  }

  /** Runs the match loop of a user's game, for bots that `carry` reaches. */
  async referee(
    game: GameCode | undefined,
    start: NonNullable<RefereeOrder['start']>,
    carry: (exchange: Exchange) => Answer | Promise<Answer>,
    signal?: AbortSignal,
  ): Promise<PlayedMatch> {
    for (let order: Order = { kind: 'referee', start, game }; ;) {
      const ending = await this.run(order, () => undefined, signal);
      const step = ending.done ? ending.step : undefined;
      if (step?.done) return step.value;
      if (step) order = { kind: 'referee', answer: await carry(step.value) };
      if (!step || !this.host.usable) throw new Doubt("the game's host was lost");
    }
  }

  /** The conformance suite on a user's game, for each of some numbers of seats. */
  async conform(
    conditions: Conditions,
    game: GameCode | undefined,
    signal?: AbortSignal,
  ): Promise<Conformance[]> {
    const ending = await this.run({ kind: 'conform', conditions, game }, () => undefined, signal);
    if (!ending.done) throw new ServiceError(`the game's host was lost: ${ending.reason}`);
    return ending.reports ?? [];
  }

  close(): Promise<void> {
    return this.host.end('it was closed');
  }

  /**
   * Plays one match again in a fresh host. If a bot brings that host down too, a further play with that
   * call answered for it lets the rules finish the match. The fault counts if the machine is sound.
   */
  private async settle(
    order: PlayOrder,
    signal?: AbortSignal,
    onMove?: () => void,
  ): Promise<Played> {
    const verdicts: Verdict[] = [];
    for (let deaths = 0, { firstPlay } = order; ;) {
      const played: Played[] = [];
      const ending = await this.run(
        { ...order, mode: 'careful', verdicts, firstPlay },
        (match) => played.push(match),
        signal,
        onMove,
      );
      const [match] = played;
      if (match) {
        const faults = [...verdicts, ...match.result.seats].map(({ fault }) => fault?.kind);
        if (faults.includes('memory') || faults.includes('crash'))
          await runControl(this.launcher, order.conditions, order.programs.length);
        return match;
      }
      if (!ending.done && ending.blame) {
        const { cause, ...call } = ending.blame;
        firstPlay = firstPlayOf(ending, order.conditions);
        verdicts.push({ ...call, fault: faultOf(cause, order.conditions) });
      } else if (++deaths === MAX_BLAMELESS_DEATHS) {
        const reason = ending.done ? 'it sent no result' : ending.reason;
        throw new ServiceError(`the isolate host was lost ${deaths} times in one match: ${reason}`);
      }
    }
  }

  private async run(
    order: Order,
    onMatch: (played: Played) => void,
    signal?: AbortSignal,
    onMove?: () => void,
  ): Promise<Ending> {
    signal?.throwIfAborted();
    if (!this.host.usable) {
      await this.close();
      signal?.throwIfAborted();
      this.host = new HostProcess(this.launcher);
    }
    const abort = () => void this.host.end('it was cancelled');
    signal?.addEventListener('abort', abort);
    try {
      const ending = await this.host.run(order, onMatch, onMove);
      signal?.throwIfAborted();
      return ending;
    } finally {
      signal?.removeEventListener('abort', abort);
    }
  }
}
