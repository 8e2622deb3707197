import { builtin } from '../builtin-bot.ts';
import type { PlayableGame } from '../game.ts';
import lookahead from './bots/lookahead.js?raw';
import random from './bots/random.js?raw';
import { describeAction, drawText } from './drawing.ts';
import { protocol } from './protocol.ts';
import { rules, type Column, type State } from './rules.ts';

export const connect4: PlayableGame<State, Column> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    builtin('random', random, 'picks any column with room'),
    builtin(
      'lookahead',
      lookahead,
      'searches four discs ahead, and values the lines that are still open',
    ),
  ],
  drawText,
  describeAction,
};
