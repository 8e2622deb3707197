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

/** A method's type, since only that lets a game's own positions stand for unknown ones. */
interface MatchBuilder<Position> {
  build(position: Position, protocol: Protocol): OnePly | Problem;
}

/** What a game has whose original bots were HTTP services. A response is the action as JSON. */
export interface Serving<Position = unknown> {
  parseRequest(body: unknown): { readonly position: Position } | Problem;
  /** The builder may remember games from one request to the next. */
  createMatchBuilder(options: OptionValues, isBuiltin: boolean): MatchBuilder<Position>['build'];
  /** What a bot said, if it refused a message that was not a prompt. */
  refusalIn(reply: string): string | undefined;
}
