// A book's lines, in EPD or PGN, become openings as UCI writes them.

import { LineError, isRemark, type BookFormat, type LineReader, type Opening } from '../book.ts';
import { positionCommand } from '../engines/protocol.ts';
import { describeEnding } from './drawing.ts';
import { NotationError, START_FEN, makeUci, quoted } from './fen.ts';
import { PgnReader, looksLikePgn, type PgnGame } from './pgn-reader.ts';
import {
  endingOf,
  engineViewOf,
  extend,
  isChess960,
  lineOfOpening,
  startLine,
  type Line,
} from './rules.ts';
import { playSan } from './san.ts';

function onLine<Value>(line: number, work: () => Value): Value {
  try {
    return work();
  } catch (error) {
    throw error instanceof NotationError ? new LineError(line, error.message) : error;
  }
}

function openingOf(line: Line): Opening {
  const ending = endingOf(line);
  if (ending) throw new NotationError(`the game is over already: ${describeEnding(ending)}`);
  const text = positionCommand(engineViewOf(line)).slice('position '.length);
  return { text, key: line.seen.at(-1) ?? '' };
}

/** Four fields, and then FEN's two counters or EPD's operations. Of those, only the counters matter here. */
function lineOfEpd(text: string, chess960: boolean): Line {
  const [head = ''] = text.split(';', 1);
  const words = head.trim().split(/\s+/);
  if (!head.includes('/') && words[0] !== 'startpos')
    throw new NotationError(
      `${quoted(text.trim())} is neither a position in EPD nor the start of a game in PGN`,
    );
  if (words[0] === 'startpos' || words[0] === 'fen') return lineOfOpening(head, chess960);
  const operationsAt = words.findIndex((word, at) => at >= 4 && /^[a-z]/i.test(word));
  if (words[operationsAt] === 'moves') return lineOfOpening(`fen ${head}`, chess960);
  const fields = operationsAt < 0 ? words : words.slice(0, operationsAt);
  if (fields.length === 4) {
    const operand = (name: string) => new RegExp(`[\\s;]${name}\\s+([^\\s;]+)`).exec(text)?.[1];
    fields.push(operand('hmvc') ?? '0', operand('fmvn') ?? '1');
  }
  return startLine(fields.join(' '), chess960);
}

function lineOfGame({ line: first, tags, moves }: PgnGame, chess960: boolean): Line {
  const [variant, fen] = [tags.get('variant'), tags.get('fen')];
  if (variant && !/^(standard|chess|normal|from position|)$/i.test(variant.value)) {
    const is960 = /960|fischer/i.test(variant.value);
    const advice = is960 ? 'needs --set variant=chess960' : 'is not chess';
    if (!is960 || !chess960)
      throw new LineError(variant.line, `the variant ${quoted(variant.value)} ${advice}`);
  }
  const line = onLine(fen?.line ?? first, () => startLine(fen?.value ?? START_FEN, chess960));
  for (const { text, line: number } of moves) {
    const { move, next } = onLine(number, () => playSan(line.position, text));
    extend(line, makeUci(line.position, move, chess960), next);
  }
  return line;
}

export const book: BookFormat = {
  createReader(options, take) {
    const chess960 = isChess960(options);
    const epd: LineReader = {
      read(text, line) {
        if (!isRemark(text)) take(onLine(line, () => openingOf(lineOfEpd(text, chess960))));
      },
      end: () => undefined,
    };
    const pgn = new PgnReader((game) =>
      take(onLine(game.line, () => openingOf(lineOfGame(game, chess960)))),
    );
    let chosen: LineReader | undefined;
    return {
      read(text, line) {
        if (!isRemark(text)) chosen ??= looksLikePgn(text) ? pgn : epd;
        chosen?.read(text, line);
      },
      end: () => chosen?.end(),
    };
  },

  whyUnplayable(text, options) {
    try {
      openingOf(lineOfOpening(text, isChess960(options)));
      return undefined;
    } catch (error) {
      if (error instanceof NotationError) return error.message;
      throw error;
    }
  },
};
