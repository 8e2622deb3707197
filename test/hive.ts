import { createRandom, parseOptions, randomBelow } from '@ludus/match';
import { Notation } from '../libs/games/src/hive/notation.ts';
import { START, unplaced } from '../libs/games/src/hive/position.ts';
import { rules } from '../libs/games/src/hive/rules.ts';

export const newGame = (options = {}, seed = 1) =>
  rules.setup(
    2,
    parseOptions(rules.options, { openingPlies: 0, ...options }).options,
    createRandom(seed, 0),
  );

/** Plays UHP moves, joined by semicolons, and throws at one that is refused. */
export function afterMoves(moves, options) {
  const state = newGame(options);
  const notation = new Notation(START);
  for (const text of moves.split(';').filter(Boolean)) {
    const { action, unreadable } = notation.parse(text);
    const refusal = unreadable ?? rules.whyIllegal(state, state.position.ply % 2, action);
    if (refusal) throw new Error(`${text}: ${refusal}`);
    notation.play(action);
    rules.apply(state, [action, action]);
  }
  return state;
}

/** Each word is a stack from the bottom up and its cell, as in `wQbB@0,1`. The rest is in hand. */
export function positionOf(words, ply = 20) {
  const stacks = (words.match(/\S+/g) ?? []).map((word) => {
    const [pieces, cell] = word.split('@');
    return [cell, pieces.match(/../g).map(([colour, bug]) => ['wb'.indexOf(colour), bug])];
  });
  const position = { ply, board: Object.fromEntries(stacks) };
  return { ...position, hands: [0, 1].map((seat) => unplaced(position, seat)) };
}

/** Yields the state before each ply of a random game, and the action that follows. */
export function* randomGame(seed, options) {
  const state = newGame(options, seed);
  const random = createRandom(seed, 1);
  while (!rules.outcome(state)) {
    const legal = rules.legalActions(state);
    const action = legal[randomBelow(random, legal.length)];
    yield { state, legal, action };
    rules.apply(state, [action, action]);
  }
}
