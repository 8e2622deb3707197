import type { Answer, Fault, Seat } from '@ludus/match';
import { StringDecoder } from 'node:string_decoder';
import type { Connection } from '../table/player.ts';
import type { Seating } from '../table/table.ts';
import { MAX_OUTPUT_BYTES, MAX_OUTPUT_MB } from './referee-cell.ts';
import type { Move } from './transcript.ts';

/** Later lines join the last move, so that a long answer makes no long replay. */
const MAX_MOVES = 2000;
/** Of what the referee sends one bot in a match. */
export const MAX_INPUT_MB = 64;
/** A bot that writes this far ahead of its referee waits, as it would at a full pipe. hub.pl reports each quarter. */
const MAX_AHEAD_BYTES = 2 ** 17;
const FLOOD: Fault = {
  kind: 'illegal',
  message: `it wrote more than ${MAX_OUTPUT_MB} MB in one match`,
};

interface RelayedMove extends Move {
  readonly log: string;
}

/**
 * One bot behind its relay, and a record of its input and output. Each line that it writes counts as a move, since any
 * other way to divide its output would depend on timing.
 */
export class RelayedSeat {
  readonly ended: Promise<Answer>;
  isOver = false;
  /** It failed while the referee could still have been waiting for it. */
  failedInPlay = false;
  private readonly connection: Connection;
  private readonly moves: { input: string; answer: string; log: string }[] = [];
  private readonly decoders = { input: new StringDecoder(), output: new StringDecoder() };
  private next = { input: '', answer: '', log: '' };
  private readonly bytes = { input: 0, output: 0, taken: 0 };
  private inputEnded = false;

  constructor(
    seat: Seat,
    private readonly limits: {
      readonly budgetMs: number;
      readonly maxMoves?: number;
      readonly maxLogLength: number;
    },
    { connect }: Seating,
    onOutput: (bytes: Buffer) => void,
  ) {
    this.connection = connect(seat, limits.budgetMs, {
      onLog: (text) => (this.next.log = (this.next.log + text).slice(-limits.maxLogLength - 1)),
      onOutput: (bytes) => {
        if ((this.bytes.output += bytes.length) > MAX_OUTPUT_BYTES) this.stop();
        else {
          onOutput(bytes);
          this.addOutput(this.decoders.output.write(bytes));
          this.acknowledge(0);
        }
      },
    });
    this.ended = this.connection.ended.then((answer) => {
      const fault = this.bytes.output > MAX_OUTPUT_BYTES ? FLOOD : answer.fault;
      this.isOver = true;
      this.failedInPlay = fault !== undefined && !this.inputEnded;
      return { ...answer, fault };
    });
  }

  get quietMs(): number {
    return this.isOver ? Infinity : this.connection.quietMs();
  }

  /** Whether it has been sent something since its last line. */
  get isAwaited(): boolean {
    return !this.isOver && this.next.input !== '';
  }

  /** Says whether the referee has kept within the limit. */
  write(bytes: Buffer): boolean {
    this.connection.write(bytes);
    this.next.input += this.decoders.input.write(bytes);
    return (this.bytes.input += bytes.length) <= MAX_INPUT_MB * 2 ** 20;
  }

  /** The referee's end has taken so many more of its bytes. */
  acknowledge(bytes: number): void {
    this.bytes.taken += bytes;
    this.connection.hold(this.bytes.output - this.bytes.taken > MAX_AHEAD_BYTES);
  }

  end(): void {
    this.inputEnded = true;
    this.connection.end();
  }

  stop(): void {
    this.connection.stop();
  }

  /** Once it has ended. The time of the whole match is put down to its last move. */
  movesOf({ cpuMs, fault }: Answer): RelayedMove[] {
    const { moves, next, limits } = this;
    const last = moves.at(-1);
    const rest =
      !last || next.answer !== '' || fault ? [{ ...next, answer: next.answer || null }] : [];
    return [...moves, ...rest].map((move, index, { length }) => ({
      ...move,
      answer: move.answer?.replace(/\r?\n$/, '') ?? null,
      limitMs: limits.budgetMs,
      cpuMs: index === length - 1 ? cpuMs : 0,
      log: move.log + (rest.length === 0 && index === length - 1 ? next.log : ''),
    }));
  }

  private addOutput(text: string): void {
    const { moves } = this;
    const { maxMoves = MAX_MOVES } = this.limits;
    let rest = text;
    for (
      let end;
      moves.length < maxMoves - 1 && (end = rest.indexOf('\n') + 1) > 0;
      rest = rest.slice(end)
    ) {
      moves.push({ ...this.next, answer: this.next.answer + rest.slice(0, end) });
      this.next = { input: '', answer: '', log: '' };
    }
    this.next.answer += rest;
  }
}
