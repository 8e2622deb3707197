import type { ParameterValues } from '@ludus/contracts';
import type { Answer, Message, Protocol, Seat } from '@ludus/match';

/** One bot in a sandbox of its own, which stays warm from match to match. */
export interface Player {
  readonly protocol: Protocol;
  readonly alias: string | undefined;
  readonly usable: boolean;
  /** Roughly, when it is idle. */
  readonly footprintMb: number;
  /**
   * In a `careful` match a doubtful fault counts. In any other, `ask` throws a Doubt for it.
   * `parameters` take the place of the bot's own values, for this match.
   */
  sit(seat: Seat, seed: number, careful: boolean, parameters?: ParameterValues): void;
  /** The answer to the last of these messages. `onMove` is for one that must first go over earlier moves again. */
  ask(
    messages: readonly string[],
    reply: Exclude<Message['reply'], 'none'>,
    onMove?: () => void,
  ): Promise<Answer>;
  /** Delivers the last messages, if the bot still listens, and returns what it then logged. */
  leave(messages: readonly string[] | undefined): Promise<string>;
  close(): Promise<unknown>;
}
