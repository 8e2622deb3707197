import { builtin } from '../builtin-bot.ts';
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
    builtin('random', random, 'plays any card that fits, and draws only when none does'),
    builtin(
      'tactician',
      tactician,
      'saves its wilds, keeps to its long colours and plays those that others lack',
    ),
  ],
  drawText,
  describeAction,
};
