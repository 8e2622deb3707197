import type { PlayableGame } from '../game.ts';
import random from './bots/random.js?raw';
import tactician from './bots/tactician.js?raw';
import { describeAction, drawText } from './drawing.ts';
import { protocol } from './protocol.ts';
import { rules, type Action, type State } from './rules.ts';

export const uno: PlayableGame<State, Action> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    {
      name: 'random',
      summary: 'plays any card that fits, and draws only when none does',
      file: 'random.js',
      source: random,
    },
    {
      name: 'tactician',
      summary: 'saves its wilds, keeps to its long colours and plays those that others lack',
      file: 'tactician.js',
      source: tactician,
    },
  ],
  drawText,
  describeAction,
};
