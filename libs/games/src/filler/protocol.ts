import { askLines, excerpt, tellLines, type Protocol } from '@ludus/match';
import { paint } from './board.ts';
import { EMPTY, MAX_SIDE, letterOf } from './maps.ts';
import type { Piece } from './pieces.ts';
import type { Action, Options, View } from './rules.ts';

const RULER = '0123456789'.repeat(MAX_SIDE / 10);

/** Gives a board's lines. It remembers them, since a turn changes few of a large board's rows. */
export function boardWriter(lowercase: boolean): (view: View) => string[] {
  const known: string[] = [];
  const labelled: string[] = [];
  return ({ board, latest }) => {
    const rows = [...board.rows];
    if (lowercase && latest) paint(rows, latest.cells, letterOf(latest.seat).toLowerCase());
    rows.forEach((row, index) => {
      if (row === known[index]) return;
      known[index] = row;
      labelled[index] = [String(index).padStart(3, '0'), row].join(' ');
    });
    const ruler = `    ${RULER.slice(0, board.width)}`;
    return [`Plateau ${board.height} ${board.width}:`, ruler, ...labelled];
  };
}

export function pieceLines({ height, width, cells }: Piece): string[] {
  const rows = new Array<string>(height).fill(EMPTY.repeat(width));
  paint(rows, cells, '*');
  return [`Piece ${height} ${width}:`, ...rows];
}

/** An answer's two words. Ruby's `strip` drops zero bytes too, which a C bot may send by mistake. */
export function answerWords(reply: string): [string, string] | undefined {
  const inner = /[^\0\t-\r ](?:.*[^\0\t-\r ])?/s.exec(reply)?.[0] ?? '';
  const [row, column, surplus] = inner.split(/[\t-\r ]+/, 3);
  return row && column && !surplus ? [row, column] : undefined;
}

/** What Ruby's `to_i` reads: the leading integer, or else 0. */
export function leadingDigits(word: string): string {
  return /^\s*([+-]?\d+(?:_\d+)*)/.exec(word)?.[1]?.replaceAll('_', '') ?? '0';
}

/** Never -0, which JSON would change. */
const coordinate = (word: string) => Number(leadingDigits(word)) || 0;

export const protocol: Protocol<View, Action, Options, never> = {
  name: 'filler',
  summary: 'the lines of the original filler_vm: a board and a piece in, "ROW COLUMN" out',
  transport: { kind: 'lines' },

  converse({ seat, options, alias = './bot.filler' }) {
    const boardLines = boardWriter(options.lowercase);
    return {
      open: () => [tellLines(`$$$ exec p${seat + 1} : [${alias}]`)],

      prompt: (view) => askLines(...boardLines(view), ...pieceLines(view.piece)),

      read(reply) {
        const words = answerWords(reply);
        if (words) return { action: [coordinate(words[0]), coordinate(words[1])] };
        return { unreadable: `expected "ROW COLUMN", not ${JSON.stringify(excerpt(reply, 80))}` };
      },
    };
  },
};
