import type { Game } from './game.ts';
import type { OptionValues } from './options.ts';
import { CHANCE_STREAM, createRandom, type Random } from './random.ts';
import { applyTurn, type Replay } from './replay.ts';

interface Point {
  readonly state: unknown;
  turn: number;
  /** How many random numbers and faults have gone into the state. */
  draws: number;
  faults: number;
}

/**
 * Any position of a match, in any order. Of N positions it keeps √N, so that reaching another takes
 * at most √N turns.
 */
export class Timeline {
  private readonly spacing: number;
  private readonly kept: Point[] = [];
  /** A generator cannot be copied with a state, so its numbers are kept. */
  private readonly draws: number[] = [];
  private readonly random: Random;

  /** `visit` sees every position once, in order, and must not keep it. */
  constructor(
    private readonly game: Game,
    match: { seats: number; options: OptionValues; seed: number },
    private readonly replay: Pick<Replay, 'turns' | 'faults'>,
    visit?: (state: unknown, turn: number) => void,
  ) {
    this.spacing = Math.ceil(Math.sqrt(replay.turns.length + 1));
    this.random = createRandom(match.seed, CHANCE_STREAM);
    const state = game.setup(match.seats, match.options, this.random);
    const point = { state, turn: -1, draws: 0, faults: 0 };
    while (point.turn < replay.turns.length) {
      this.advance(point);
      if (point.turn % this.spacing === 0) this.kept.push(structuredClone(point));
      visit?.(state, point.turn);
    }
  }

  /** The positions after and before a turn, which are the caller's to keep. */
  at(turn: number): { state: unknown; previous: unknown } {
    const point = structuredClone(this.kept[Math.floor(Math.max(turn - 1, 0) / this.spacing)]);
    if (!point || turn < 0 || turn > this.replay.turns.length)
      throw new RangeError(`the match has no turn ${turn}`);
    if (turn === 0) return { state: point.state, previous: undefined };
    while (point.turn < turn - 1) this.advance(point);
    const previous = structuredClone(point.state);
    this.advance(point);
    return { state: point.state, previous };
  }

  private advance(point: Point): void {
    const chance = () => (this.draws[point.draws++] ??= this.random());
    point.turn++;
    point.faults = applyTurn(this.game, point, this.replay, chance);
  }
}
