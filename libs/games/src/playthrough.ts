import { Timeline, type Moves, type OptionValues } from '@ludus/match';
import type { PlayableGame } from './game.ts';

/** One picture of a match. A turn has one, and another for each round that it passes over. */
export interface Step {
  readonly turn: number;
  readonly round?: number;
  /** No move was made in its round, as when the blinds leave nobody a choice. */
  readonly isUnplayed?: boolean;
}

/** A match as it is watched. A turn that ends a round also deals the next, but is shown in the one that it ended. */
export class Playthrough {
  readonly steps: Step[] = [];
  private readonly timeline: Timeline;

  constructor(
    private readonly game: PlayableGame,
    match: { seats: number; options: OptionValues; seed: number },
    private readonly replay: Moves,
  ) {
    let round = 1;
    this.timeline = new Timeline(game.rules, match, replay, (state, turn) => {
      const reached = game.rounds?.numberOf(state);
      this.steps.push(reached === undefined ? { turn } : { turn, round });
      if (reached === undefined) return;
      // The round that it has reached is left to the next turn, if there is one.
      const last = turn === replay.turns.length ? reached : reached - 1;
      while (round < last) this.steps.push({ turn, round: ++round, isUnplayed: true });
      round = reached;
    });
  }

  /** What a picture needs to draw a step. */
  at({ turn, round, isUnplayed }: Step) {
    const { rounds } = this.game;
    const { state, previous } = this.timeline.at(turn);
    const actions = this.replay.turns[turn - 1] ?? [];
    const faults = this.replay.faults.filter((fault) => fault.turn === turn);
    const hasEnded = rounds && round !== undefined && round < rounds.numberOf(state);
    return {
      state: hasEnded ? rounds.endOf(round, { previous, faults, actions, state }) : state,
      previous,
      actions: isUnplayed ? [] : actions,
    };
  }
}
