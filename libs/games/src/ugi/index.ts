import { LineError, isRemark, type BookFormat } from '../book.ts';
import { engineProtocol, positionCommand } from '../engines/protocol.ts';
import type { PlayableGame } from '../game.ts';
import { rules, type State } from './rules.ts';

const MAX_OPENING_LENGTH = 10_000;

export const ugiProtocol = engineProtocol({
  name: 'ugi',
  summary: 'the Universal Game Interface',
  sides: ['p1', 'p2'],
  optionsFor: () => ({}),
});

const whyUnplayable = (text: string) =>
  /^(startpos|fen [ -~]+?)( moves [ -~]+)?$/.test(text) && text.length <= MAX_OPENING_LENGTH
    ? undefined
    : `a position is one line of at most ${MAX_OPENING_LENGTH} printable ASCII characters`;

/** A position on each line, in the game's own notation. Only the referee can tell whether it is a sound one. */
const book: BookFormat = {
  createReader: (_options, take) => ({
    read(given, line) {
      if (isRemark(given) && !/^\s*#\S/.test(given)) return;
      const words = given.trim().replace(/\s+/g, ' ');
      const text = /^(startpos|fen)\b/.test(words) ? words : `fen ${words}`;
      const problem = whyUnplayable(text);
      if (problem) throw new LineError(line, problem);
      take({ text, key: text });
    },
    end: () => undefined,
  }),
  whyUnplayable,
};

export const ugi: PlayableGame<State, string> = {
  rules,
  protocols: [ugiProtocol],
  builtinBots: [],
  needsReferee: true,
  bookFormat: book,
  drawText: (state) => positionCommand(state).match(/\S.{0,79}(?= |$)|\S+/g) ?? [],
  describeAction: (move) => move,
};
