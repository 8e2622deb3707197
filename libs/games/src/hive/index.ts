import { builtin } from '../builtin-bot.ts';
import type { PlayableGame } from '../game.ts';
import engine from './bots/engine.js?raw';
import random from './bots/random.js?raw';
import search from './bots/search.js?raw';
import { describeAction, drawText } from './drawing.ts';
import { hanze } from './hanze.ts';
import type { Action } from './position.ts';
import { rules, type State } from './rules.ts';
import { serving } from './serving/index.ts';
import { uhp } from './uhp.ts';

/** The bots differ only in how they choose among the legal moves. */
const botWith = (strategy: string) => `${engine}\n${strategy}`;

export const hive: PlayableGame<State, Action> = {
  rules,
  protocols: [uhp, hanze],
  builtinBots: [
    builtin('random', botWith(random), 'picks any legal move'),
    builtin(
      'search',
      botWith(search),
      "searches two plies ahead, to crowd the enemy's queen and pin its pieces",
    ),
  ],
  drawText,
  describeAction,
  serving,
};
