import { builtin } from '../builtin-bot.ts';
import type { PlayableGame } from '../game.ts';
import centre from './bots/centre.js?raw';
import heatmap from './bots/heatmap.js?raw';
import player from './bots/player.js?raw';
import random from './bots/random.js?raw';
import { detectDialect } from './dialects.ts';
import { describeAction, drawText } from './drawing.ts';
import { protocol } from './protocol.ts';
import { rules, type Action, type State } from './rules.ts';

export { EDU, letterOf } from './dialects.ts';
export { SEED_MODULUS, sideLimit } from './edu-pieces.ts';
export { isAnfield, parseMap } from './maps.ts';
export { answerWords, boardWriter, leadingDigits, pieceLines, protocol } from './protocol.ts';
export { rules, type Action, type Options, type State } from './rules.ts';

/** The bots differ only in what they think a cell costs. */
const botWith = (strategy: string) => `${player}\n${strategy}`;

export const filler: PlayableGame<State, Action> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    builtin('random', botWith(random), 'places each piece anywhere that it fits'),
    builtin('centre', botWith(centre), 'takes the middle of the board, and ignores the enemy'),
    builtin(
      'heatmap',
      botWith(heatmap),
      'places each piece where the summed distance to the enemy is least',
    ),
  ],
  drawText,
  describeAction,
  detectDialect,
};
