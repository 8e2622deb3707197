import type { Game, OptionValues, Protocol, Seat } from '@ludus/match';

export interface Problem {
  readonly problem: string;
}

/** A match that starts at a request's position, and ends after one action. */
export interface OnePly {
  readonly rules: Game;
  readonly protocol: Protocol;
  readonly seat: Seat;
  readonly ply: number;
}

/** What a game has whose original bots were HTTP services. A response is the action as JSON. */
export interface Serving {
  parseRequest(body: unknown): { readonly position: unknown } | Problem;
  /** The desk may remember games from one request to the next. */
  createDesk(
    options: OptionValues,
    isBuiltin: boolean,
  ): (position: unknown, protocol: Protocol) => OnePly | Problem;
  /** What a bot said, if it refused a message that was not a prompt. */
  refusalIn(reply: string): string | undefined;
}
