// A repeat must not be a second try at a lost match. So the answers of a match are recorded, and a repeat
// follows them up to the call in doubt: the bots are asked again only to give them back their state.

import type { Answer, Fault, Seat } from '@ludus/match';
import { hash } from 'node:crypto';
import {
  sendFrame,
  type Call,
  type FirstPlay,
  type Recorded,
  type TimedAnswer,
  type Timing,
} from '../wire.ts';

/** Of one seat in one match. Further replies are kept as digests, or a bot could fill the host with them. */
const MAX_REPLY_CHARACTERS = 2 ** 21;
const UNREPEATED: Fault = { kind: 'crash', message: 'it gave another long reply in a repeat' };

/** Makes the call, as a repeat if it is given the first one's timing. */
type Ask = (again?: Timing) => TimedAnswer;

const digestOf = (reply: string) => hash('sha256', reply);

/** One match's answers, over all its plays in this host. */
export class Recording {
  private readonly calls: Recorded[];
  private readonly characters: number[] = [];
  private position = 0;
  /** How many of the calls the parent has. */
  private sent: number;
  private suspect: { readonly seat: Seat; readonly fault: Fault } | undefined;
  /** The suspect has not repeated its replies, so its fault stands. */
  private parted = false;

  /**
   * While `announcing`, the parent is sent the record before each call, so that it outlives this host.
   * That costs as much as a quick move. A match in which no bot has read the clock can do without, as it
   * plays the same again.
   */
  constructor(
    private announcing: boolean,
    firstPlay?: FirstPlay,
  ) {
    this.calls = [...(firstPlay?.calls ?? [])];
    this.sent = this.calls.length;
    this.suspect = firstPlay?.fault && { seat: firstPlay.next.seat, fault: firstPlay.fault };
  }

  get length(): number {
    return this.calls.length;
  }

  answer(call: Call, ask: Ask): Answer {
    const earlier = this.calls[this.position++];
    if (earlier) return this.repeat(call.seat, earlier, ask);
    if (this.announcing) this.announce(call);
    const fault = this.parted ? this.suspect?.fault : undefined;
    this.forgetSuspect();
    if (fault) return this.keep(call.seat, { reply: '', cpuMs: 0, log: '', fault });
    try {
      return this.keep(call.seat, ask());
    } catch (error) {
      if (!this.announcing) this.announce(call);
      throw error;
    }
  }

  /** Goes back to the start, for a repeat that may clear the seat whose call is in doubt. */
  rewind(seat: Seat, fault: Fault): void {
    this.position = 0;
    this.announcing = true;
    this.suspect = { seat, fault };
  }

  private repeat(seat: Seat, earlier: Recorded, ask: Ask): Answer {
    const { reply, digest, cpuMs, log = '', fault } = earlier;
    const first = { reply, cpuMs, log, fault };
    if (fault) return first;
    const suspected = this.suspect?.seat === seat ? this.suspect.fault : undefined;
    const again = suspected && this.parted ? undefined : ask(earlier);
    if (again && !again.fault) {
      const same = digest ? digestOf(again.reply) === digest : again.reply === reply;
      if (same) return { ...again, cpuMs };
    }
    if (suspected) this.parted = true;
    if (!digest && (suspected || !again?.fault)) return first;

    // The first play cannot be followed further. Another bot's fault here is that of a fresh isolate.
    this.calls.length = this.sent = this.position - 1;
    this.forgetSuspect();
    const ending = suspected ?? again?.fault ?? UNREPEATED;
    return this.keep(seat, { reply: '', cpuMs, log: again?.log ?? '', fault: ending });
  }

  private forgetSuspect(): void {
    this.suspect = undefined;
    this.parted = false;
  }

  private keep(seat: Seat, answer: TimedAnswer): Answer {
    const { reply, cpuMs, clock, log, fault } = answer;
    const characters = (this.characters[seat] = (this.characters[seat] ?? 0) + reply.length);
    if (fault) this.calls.push({ reply: '', cpuMs, log, fault });
    else if (characters > MAX_REPLY_CHARACTERS)
      this.calls.push({ reply: '', digest: digestOf(reply), cpuMs, clock });
    else this.calls.push({ reply, cpuMs, clock });
    if (clock !== undefined) this.announcing = true;
    return answer;
  }

  private announce(next: Call): void {
    sendFrame({ kind: 'calls', from: this.sent, calls: this.calls.slice(this.sent), next });
    this.sent = this.calls.length;
  }
}
