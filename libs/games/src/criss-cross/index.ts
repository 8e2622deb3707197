import { builtin } from '../builtin-bot.ts';
import type { PlayableGame } from '../game.ts';
import pathfinder from './bots/pathfinder.js?raw';
import random from './bots/random.js?raw';
import starter from './bots/starter.js?raw';
import { describeAction, drawText } from './drawing.ts';
import { protocol } from './protocol.ts';
import { rounds } from './rounds.ts';
import { rules, type Action, type State } from './rules.ts';

export const crissCross: PlayableGame<State, Action> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    builtin('random', random, 'bids up to 16 gold for any tile on offer'),
    builtin(
      'starter',
      starter,
      "like the arena's sample: bids a little for the tiles of one straight line",
    ),
    builtin(
      'pathfinder',
      pathfinder,
      "buys along its shortest paths, and outbids an opponent's last tile",
    ),
  ],
  drawText,
  describeAction,
  rounds,
};
