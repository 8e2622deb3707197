import type { PlayableGame } from '../game.ts';
import pathfinder from './bots/pathfinder.js?raw';
import random from './bots/random.js?raw';
import starter from './bots/starter.js?raw';
import { describeAction, drawText } from './drawing.ts';
import { protocol } from './protocol.ts';
import { rules, type Action, type State } from './rules.ts';
import { rounds } from './scene.ts';

export const crissCross: PlayableGame<State, Action> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    {
      name: 'random',
      summary: 'bids up to 16 gold for any tile on offer',
      file: 'random.js',
      source: random,
    },
    {
      name: 'starter',
      summary: "like the arena's sample: bids a little for the tiles of one straight line",
      file: 'starter.js',
      source: starter,
    },
    {
      name: 'pathfinder',
      summary: "buys along its shortest paths, and outbids an opponent's last tile",
      file: 'pathfinder.js',
      source: pathfinder,
    },
  ],
  drawText,
  describeAction,
  rounds,
};
