// Random first moves, which give two bots that always answer alike many different matches.

import type { AnyAction, Game, Random, Seat, Turn } from './game.ts';
import type { OptionValues } from './options.ts';
import { CHANCE_STREAM, OPENING_STREAM, createRandom, randomBelow } from './random.ts';

/** An opening that ends the match says nothing of the bots, so another is drawn. */
const MOST_DRAWS = 200;

/** The conditions ask for an opening that the game cannot have. It is neither a bot's fault nor the machine's. */
export class OpeningError extends Error {}

/** The randomness for each try at an opening. Throws when there have been too many. */
export function* openingDraws(seed: number, turns: number): Generator<Random, never> {
  const random = createRandom(seed, OPENING_STREAM);
  for (let draws = 0; draws < MOST_DRAWS; draws++) yield random;
  throw new OpeningError(`${turns} random moves end the match nearly every time; lower --openings`);
}

function randomAction(game: Game, state: unknown, seat: Seat, random: Random): AnyAction {
  const legal = game.legalActions?.(state, seat) ?? [];
  const action = legal[randomBelow(random, legal.length)] ?? game.substitute?.(state, seat, random);
  if (action === undefined) throw new Error(`${game.name} offers no action for an opening`);
  // A copy, since the rules may list parts of their state.
  return structuredClone(action);
}

/** It follows from the seed alone, so every seating of a sample has the same. */
export function drawOpening(
  game: Game,
  { seats, options, seed }: { seats: number; options: OptionValues; seed: number },
  length: number,
): Turn[] {
  for (const draws = openingDraws(seed, length); ;) {
    const random = draws.next().value;
    const chance = createRandom(seed, CHANCE_STREAM);
    const state = game.setup(seats, options, chance);
    const turns: Turn[] = [];
    while (!game.outcome(state)) {
      if (turns.length === length) return turns;
      const actions = new Array<AnyAction | null>(seats).fill(null);
      for (const seat of game.toAct(state)) actions[seat] = randomAction(game, state, seat, random);
      game.apply(state, actions, chance);
      turns.push(actions);
    }
  }
}
