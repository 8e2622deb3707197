// Under `brutaltester` and `codingame`, the referee asks Ludus for each move. This is what the two share.

import { Clock, type Answer, type Exchange, type MatchStart, type Seat } from '@ludus/match';
import { RefereeFailure } from './failure.ts';
import { Transcriber } from './transcript.ts';

/** Of the input that waits for one seat's next move, in characters. */
const MAX_INPUT_LENGTH = 16 * 2 ** 20;
const MAX_LINES_DUE = 100_000;

/**
 * What some reader of lines takes for the end of one. A bot could otherwise hand the referee more lines than were
 * due, and with them a message of ours or its opponent's move.
 */
// eslint-disable-next-line no-control-regex -- These are the characters that are meant.
const LINE_BREAKS = /[\0\v\f\r\x1c-\x1e\x85\u2028\u2029]/g;

/** Ludus's end of a referee's standard input and output. */
export interface RefereeLink {
  /** It is sent when the next line is wanted. */
  write(text: string): void;
  /** Without its line break. Throws a RefereeFailure if none comes. */
  readLine(): Promise<string>;
  /** What it has written to standard error since the last call. */
  takeLog(): string;
}

export interface Reply {
  readonly lines: readonly string[];
  readonly cpuMs: number;
}

export class TurnBasedMatch {
  readonly record: Transcriber;
  readonly seats: number;
  private readonly inputs: string[];
  private readonly clocks: Clock[];
  private readonly started = new Set<Seat>();

  constructor(
    readonly start: MatchStart,
    private readonly carry: (exchange: Exchange) => Promise<Answer>,
    private readonly maxTurns: number,
  ) {
    this.record = new Transcriber(start);
    this.seats = start.protocols.length;
    this.inputs = start.protocols.map(() => '');
    this.clocks = start.protocols.map((_, seat) => new Clock(start.timeControls?.[seat]));
  }

  /** Whether the seat's next move is its first, which includes the start of its process. */
  isStarting(seat: Seat): boolean {
    return !this.started.has(seat);
  }

  /** The line is delivered with the seat's next request for a move. */
  tell(seat: Seat, line: string): void {
    const input = (this.inputs[seat] = `${this.inputs[seat] ?? ''}${line}\n`);
    if (input.length > MAX_INPUT_LENGTH)
      throw new RefereeFailure(
        `sent a bot more than ${MAX_INPUT_LENGTH / 2 ** 20} MB for one move`,
      );
  }

  /** Gives nothing if the bot has failed, now or earlier. The evaluation's own limits cap `limitMs`. */
  async ask(seat: Seat, lines: number, limitMs = Infinity): Promise<Reply | undefined> {
    const { record } = this;
    if (lines > MAX_LINES_DUE) throw new RefereeFailure(`asked a bot for ${lines} lines at once`);
    const clock = this.clocks[seat];
    if (!clock) throw new Error(`there is no seat ${seat}`);
    const budgetMs = Math.min(limitMs, clock.budgetMs('move'));
    const [input = ''] = this.inputs.splice(seat, 1, '');
    const message = { text: input, reply: { lines } };
    this.started.add(seat);
    const answer = record.faultOf(seat) ? undefined : await this.carry({ seat, budgetMs, message });
    const reply =
      answer && !answer.fault ? answer.reply.replace(/\r+$/gm, '').replace(LINE_BREAKS, ' ') : null;
    const cpuMs = answer?.cpuMs ?? 0;
    clock.charge('move', cpuMs, true);
    record.addMove(seat, { input, limitMs: budgetMs, answer: reply, cpuMs });
    if (record.turn > this.maxTurns)
      throw new RefereeFailure(
        `did not end the match in ${this.maxTurns} turns (limits.turns in game.yaml)`,
      );
    record.addLog(seat, answer?.log ?? '');
    if (answer?.stray) record.addStray(seat);
    if (answer?.fault) record.addFault(seat, answer.fault);
    return reply === null ? undefined : { lines: reply.split('\n'), cpuMs };
  }
}
