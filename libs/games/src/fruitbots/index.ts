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
    {
      name: 'random',
      summary: 'wanders, and takes what it stands on',
      file: 'random.js',
      source: random,
    },
    {
      name: 'nearest',
      summary: 'the stock opponent: walks to the nearest fruit',
      file: 'nearest.js',
      source: nearest,
    },
    {
      name: 'planner',
      summary: 'plays out the race for each fruit before it picks one',
      file: 'planner.js',
      source: planner,
    },
  ],
  drawText,
  describeAction,
};
