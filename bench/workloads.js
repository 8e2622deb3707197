import { here } from './command.js';

const EXAMPLE = here('..', 'examples', 'rock-paper-scissors');
const twice = (bot) => [bot, bot];

function rockPaperScissors(rounds, matches) {
  const bots = twice(here('bots', 'thrower.js'));
  const words = [EXAMPLE, ...bots, '--set', `rounds=${rounds}`];
  return {
    title: `Rock-paper-scissors, ${rounds} rounds`,
    game: 'rock-paper-scissors',
    bots,
    words,
    matches,
    rounds,
    options: { rounds },
  };
}

function bundled(title, game, file, matches) {
  const bots = twice(here('bots', file));
  return { title, game, bots, words: [game, ...bots], matches, options: {} };
}

export const SHORT_DUEL = rockPaperScissors(3, 12_000);
export const LONG_DUEL = rockPaperScissors(100, 4000);
export const IDLING = bundled('Fruitbots, bots that pass', 'fruitbots', 'idler.js', 6000);
export const WANDERING = bundled(
  'Fruitbots, bots that move at random',
  'fruitbots',
  'wanderer.js',
  3000,
);
export const BIDDING = bundled(
  'Criss-Cross, bots that bid at random',
  'criss-cross',
  'bidder.js',
  4000,
);
