import type { Answer, Exchange, MatchStart, PlayedMatch } from './exchange.ts';
import type { Game, Turn } from './game.ts';
import { matchSteps } from './match-loop.ts';

/** Who runs a match. It reaches the bots only through `ask`, and throws if it fails itself. */
export interface Referee {
  play(
    start: MatchStart,
    ask: (exchange: Exchange) => Promise<Answer>,
    signal?: AbortSignal,
  ): Promise<PlayedMatch>;
}

/** Runs a game's rules in this process. */
export const gameReferee = (game: Game, opening?: readonly Turn[]): Referee => ({
  async play(start, ask, signal) {
    const steps = matchSteps({ ...start, game, opening });
    let step = steps.next();
    while (!step.done) {
      signal?.throwIfAborted();
      step = steps.next(await ask(step.value));
    }
    return step.value;
  },
});
