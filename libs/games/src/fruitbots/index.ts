import { builtin } from '../builtin-bot.ts';
import type { PlayableGame } from '../game.ts';
import nearest from './bots/nearest.js?raw';
import planner from './bots/planner.js?raw';
import random from './bots/random.js?raw';
import { describeAction, drawText } from './drawing.ts';
import { protocol } from './protocol.ts';
import { rules, type Move, type State } from './rules.ts';

export const fruitbots: PlayableGame<State, Move> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    builtin('random', random, 'wanders, and takes what it stands on'),
    builtin('nearest', nearest, 'the stock opponent: walks to the nearest fruit'),
    builtin('planner', planner, 'plays out the race for each fruit before it picks one'),
  ],
  drawText,
  describeAction,
};
