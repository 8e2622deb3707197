import { excerpt, tellLines, type Protocol } from '@ludus/match';
import { paint } from './board.ts';
import { EMPTY, MAX_SIDE, letterOf } from './maps.ts';
import type { Piece, Size } from './pieces.ts';
import type { Action, Options, View } from './rules.ts';

const RULER = '0123456789'.repeat(MAX_SIDE / 10);

const LABEL_DIGITS = 3;

function boardText({ height, width }: Size, rows: readonly string[]): string {
  const labelled = rows.map((row, index) => `${String(index).padStart(LABEL_DIGITS, '0')} ${row}`);
  return [`Plateau ${height} ${width}:`, `    ${RULER.slice(0, width)}`, ...labelled, ''].join(
    '\n',
  );
}

/** Patches its last text, since a turn changes few of a large board's rows. */
function boardTextWriter(lowercase: boolean): (view: View) => string {
  let known: readonly string[] | undefined;
  let text = '';
  return ({ board, latest }) => {
    const rows = board.rows.slice();
    if (lowercase && latest) paint(rows, latest.cells, letterOf(latest.seat).toLowerCase());
    if (known) {
      const lineLength = LABEL_DIGITS + board.width + 2;
      let [patched, taken] = ['', 0];
      for (let index = 0; index < rows.length; index++) {
        if (rows[index] === known[index]) continue;
        const start = text.length - (rows.length - index) * lineLength + LABEL_DIGITS + 1;
        patched += `${text.slice(taken, start)}${rows[index]}`;
        taken = start + board.width;
      }
      text = patched + text.slice(taken);
    } else text = boardText(board, rows);
    known = rows;
    return text;
  };
}

/** Gives the lines of one match's boards. */
export function boardWriter(lowercase: boolean): (view: View) => string[] {
  const textOf = boardTextWriter(lowercase);
  return (view) => textOf(view).split('\n').slice(0, -1);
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
    const textOf = boardTextWriter(options.lowercase);
    return {
      open: () => [tellLines(`$$$ exec p${seat + 1} : [${alias}]`)],

      prompt: (view) => ({
        text: `${textOf(view)}${pieceLines(view.piece).join('\n')}\n`,
        reply: 'one',
      }),

      read(reply) {
        const words = answerWords(reply);
        if (words) return { action: [coordinate(words[0]), coordinate(words[1])] };
        return { unreadable: `expected "ROW COLUMN", not ${JSON.stringify(excerpt(reply, 80))}` };
      },
    };
  },
};
