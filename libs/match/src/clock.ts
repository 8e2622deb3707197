import type { Message } from './protocol.ts';

/** How much time a seat has. It is plain data, since the match loop may run in another process. */
export interface TimeControl {
  readonly moveMs: number;
  /** For each exchange up to and including its first reply. */
  readonly firstMoveMs: number;
}

/** One seat's time in one match. */
export interface Clock {
  /** For its next exchange. */
  readonly budgetMs: number;
  /** Called after each exchange, with the time that the bot took. */
  charge(message: Message, cpuMs: number): void;
}

/** Time that a move leaves unused is not carried over. */
export class MoveClock implements Clock {
  budgetMs: number;

  constructor(private readonly control: TimeControl = { moveMs: Infinity, firstMoveMs: Infinity }) {
    this.budgetMs = control.firstMoveMs;
  }

  charge({ reply }: Message): void {
    if (reply !== 'none') this.budgetMs = this.control.moveMs;
  }
}
