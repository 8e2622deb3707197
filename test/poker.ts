import { createRandom, parseOptions } from '@ludus/match';
import { bundledGame } from './games.ts';
import { playLines } from './lines.ts';

/** From names such as "As Td 2c". */
export function cardsOf(names) {
  return names
    .split(' ')
    .map(([rank, suit]) => 4 * '23456789TJQKA'.indexOf(rank) + 'shdc'.indexOf(suit));
}

/**
 * The game with a prepared first hand: `hands` and `board` name its cards, and `stacks` gives each
 * seat's chips before the blinds, which they must cover.
 */
export function rigged(name, { hands = [], board, stacks = [] }) {
  const game = bundledGame(name);
  const setup = (...given) => {
    const state = game.rules.setup(...given);
    for (const player of state.players) {
      const { event } = state.opening.find(({ to }) => to[0] === player.seat);
      if (hands[player.seat]) player.cards = event.cards = cardsOf(hands[player.seat]);
      if (stacks[player.seat]) player.stack = stacks[player.seat] - player.paid;
      event.stacks[player.seat] = player.stack;
    }
    if (board) state.deck = cardsOf(board);
    return state;
  };
  return { ...game, rules: { ...game.rules, setup } };
}

/** A bot for either protocol that answers only prompts, with `answer(owed)`. */
export function answering(answer) {
  let prefix;
  let seats;
  let toSkip = 0;
  return (line) => {
    const words = line.split(' ');
    if (!prefix) {
      [prefix, seats] = words.length === 5 ? [`${words[1]} `, Number(words[2])] : ['0 2 '];
    } else if (toSkip > 0) toSkip--;
    else if (seats && line.startsWith('0 0 ')) toSkip = seats + 1;
    else if (line.startsWith(prefix)) return answer(Number(words.at(-1)));
  };
}

/** Each seat gives its listed replies, throwing those that are faults, and then calls. */
export function playScript(game, scripts, settings) {
  const bots = scripts.map(([...replies]) =>
    answering((owed) => {
      const reply = replies.shift() ?? owed;
      if (reply.kind) throw reply;
      return reply;
    }),
  );
  const played = playLines(typeof game === 'string' ? bundledGame(game) : game, bots, settings);
  return {
    ...played,
    actions: played.replay.turns.flatMap((turn) =>
      turn.flatMap((action, seat) => (action ? `${seat + 1} ${action}` : [])),
    ),
    ranks: played.outcome.map(({ rank }) => rank),
    scores: played.outcome.map(({ score }) => score),
  };
}

export function startOf({ rules }, seats, options = {}, seed = 1) {
  return rules.setup(seats, parseOptions(rules.options, options).options, createRandom(seed, 0));
}
