import { SILENCE, type Answer, type Exchange, type Seat } from '@ludus/match';
import type { Grant, Seated } from '../match-record.ts';
import { Suspicion } from '../doubt.ts';
import type { Owing } from '../sandbox/pipe.ts';
import { SeatWatch } from '../seat-watch.ts';
import { InputMeter } from './input-meter.ts';
import type { Warm } from './pool.ts';

/** A bot whose referee talks to it as it pleases, for a whole match. */
export interface Connection {
  /** Settles when the bot has ended or has been stopped, with all its CPU time. Its log has gone to the listener. */
  readonly ended: Promise<Answer>;
  /** How long it has neither computed nor passed a byte. */
  quietMs(): number;
  write(bytes: Buffer): void;
  /** While it is held, nothing more of its output is read. */
  hold(held: boolean): void;
  /** Ends its input. */
  end(): void;
  stop(): void;
}

export interface Listener {
  onOutput(bytes: Buffer): void;
  onLog(text: string): void;
}

/** How a process is started. */
export interface Invocation {
  readonly command: readonly string[];
  readonly environment: Readonly<Record<string, string>>;
}

/** One bot. */
export interface Player extends Seated, Warm {
  /**
   * In a `careful` match a doubtful fault counts. In any other, `ask` throws a Doubt for it.
   * With `measuresWaits`, a process's answers have their `waits`.
   */
  sit(seat: Seat, seed: number, careful: boolean, grant?: Grant, measuresWaits?: boolean): void;
  /** Delivers what was held, and answers the prompt. `onMove` is for one that must first go over earlier moves again. */
  ask(held: readonly Exchange[], prompt: Exchange, onMove?: () => void): Promise<Answer>;
  /** Delivers the last messages to a bot that has had no fault, and returns what it then logged. */
  leave(held: readonly Exchange[]): Promise<string>;
  /** In place of `ask` and `leave`. Only a process can be talked to in this way. */
  connect?(budgetMs: number, listener: Listener, owing: Owing): Connection;
  /** Only of a process that is talked to on its standard input. */
  readonly invocation?: ((seat: Seat, seed: number, grant: Grant) => Invocation) | undefined;
}

/**
 * A player in one match. Messages wait for the next prompt. That saves a round trip each, and a bot that
 * fails while listening is found out at a turn that does not depend on timing.
 */
export class Sitting {
  readonly watch = new SeatWatch();
  readonly input: InputMeter | undefined;
  private readonly held: Exchange[] = [];
  private listens = true;

  constructor(
    private readonly player: Player,
    private readonly onMove?: () => void,
  ) {
    this.input = player.invocation && new InputMeter();
  }

  async ask(exchange: Exchange): Promise<Answer> {
    if (exchange.message.reply === 'none') {
      this.held.push(exchange);
      return SILENCE;
    }
    this.listens = false;
    for (const { message } of [...this.held, exchange]) this.input?.add(message.text);
    const answer = await this.player
      .ask(this.held.splice(0), exchange, this.onMove)
      .catch((error: unknown) => {
        if (error instanceof Suspicion) this.watch.note(exchange, error.answer);
        throw error;
      });
    this.watch.note(exchange, answer);
    this.listens = answer.fault === undefined;
    this.onMove?.();
    return answer;
  }

  /** The whole match counts as one move. */
  connect(seat: Seat, budgetMs: number, listener: Listener, owing: Owing): Connection {
    this.listens = false;
    const connection = this.player.connect?.(
      budgetMs,
      {
        onOutput: (bytes) => {
          this.input?.noteOutput(bytes);
          listener.onOutput(bytes);
        },
        onLog: (text) => {
          this.watch.read(text);
          listener.onLog(text);
        },
      },
      owing,
    );
    if (!connection) throw new Error(`the bot in seat ${seat} is no process`);
    const ended = connection.ended.then((answer) => {
      this.watch.note({ seat, budgetMs, message: { text: '', reply: 'one' } }, answer);
      return answer;
    });
    const write = (bytes: Buffer) => {
      this.input?.addRelayed(bytes);
      connection.write(bytes);
    };
    return { ...connection, ended, write };
  }

  async leave(): Promise<string> {
    if (!this.listens) return '';
    for (const { message } of this.held) this.input?.add(message.text);
    const lastWords = await this.player.leave(this.held);
    this.watch.read(lastWords);
    return lastWords;
  }
}
