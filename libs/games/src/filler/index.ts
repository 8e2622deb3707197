import type { BuiltinBot, PlayableGame } from '../game.ts';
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
function builtin(name: string, summary: string, strategy: string): BuiltinBot {
  return { name, summary, file: `${name}.js`, source: `${player}\n${strategy}` };
}

export const filler: PlayableGame<State, Action> = {
  rules,
  protocols: [protocol],
  builtinBots: [
    builtin('random', 'places each piece anywhere that it fits', random),
    builtin('centre', 'takes the middle of the board, and ignores the enemy', centre),
    builtin(
      'heatmap',
      'places each piece where the summed distance to the enemy is least',
      heatmap,
    ),
  ],
  drawText,
  describeAction,
  detectDialect,
};
