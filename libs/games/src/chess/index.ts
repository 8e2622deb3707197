import { builtin } from '../builtin-bot.ts';
import { engineProtocol } from '../engines/protocol.ts';
import type { PlayableGame } from '../game.ts';
import board from './board.ts?raw';
import { book } from './book.ts';
import random from './bots/random.js?raw';
import search from './bots/search.ts?raw';
import { drawText } from './drawing.ts';
import fen from './fen.ts?raw';
import { isChess960, rules, type State } from './rules.ts';

const uci = engineProtocol({
  name: 'uci',
  summary: 'the Universal Chess Interface',
  sides: ['w', 'b'],
  optionsFor: (options): Record<string, string> =>
    isChess960(options) ? { UCI_Chess960: 'true' } : {},
});

export const chess: PlayableGame<State, string> = {
  rules,
  protocols: [uci],
  builtinBots: [
    builtin('random', random, 'picks any legal move'),
    {
      name: 'search',
      summary: 'searches 1,000 positions a move, or the nodes or depth that it is given',
      file: 'bots/search.ts',
      source: search,
      imports: { 'board.ts': board, 'fen.ts': fen },
    },
  ],
  bookFormat: book,
  drawText,
  describeAction: (move) => move,
};
