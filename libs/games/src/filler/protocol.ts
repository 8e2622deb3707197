import { excerpt, tellLines, type Protocol, type Reading } from '@ludus/match';
import { paint } from './board.ts';
import { EDU, lastLetterOf, notationOf, spell, type Dialect } from './dialects.ts';
import { EMPTY, MAX_SIDE } from './maps.ts';
import type { Piece, Size } from './pieces.ts';
import type { Action, Options, View } from './rules.ts';

const RULER = '0123456789'.repeat(MAX_SIDE / 10);

const LABEL_DIGITS = 3;

function boardText({ height, width }: Size, rows: readonly string[], dialect: Dialect): string {
  const notation = notationOf(dialect);
  const header = `${notation.header} ${notation.order([height, width]).join(' ')}:`;
  const labelled = rows.map(
    (row, index) => `${String(index).padStart(LABEL_DIGITS, '0')} ${spell(row, dialect)}`,
  );
  return [header, `    ${RULER.slice(0, width)}`, ...labelled, ''].join('\n');
}

/** Patches its last text, since a turn changes few of a large board's rows. */
function boardTextWriter(lowercase: boolean, dialect: Dialect): (view: View) => string {
  let known: readonly string[] | undefined;
  let text = '';
  return ({ board, latest, lastPieces }) => {
    const rows = board.rows.slice();
    const last = lastPieces?.map((cells, seat) => ({ cells, seat })) ?? (latest ? [latest] : []);
    if (lowercase)
      for (const { cells, seat } of last) paint(rows, cells, lastLetterOf(seat, dialect));
    if (known) {
      const lineLength = LABEL_DIGITS + board.width + 2;
      let [patched, taken] = ['', 0];
      for (let index = 0; index < rows.length; index++) {
        const row = rows[index];
        if (row === undefined || row === known[index]) continue;
        const start = text.length - (rows.length - index) * lineLength + LABEL_DIGITS + 1;
        patched += `${text.slice(taken, start)}${spell(row, dialect)}`;
        taken = start + board.width;
      }
      text = patched + text.slice(taken);
    } else text = boardText(board, rows, dialect);
    known = rows;
    return text;
  };
}

/** Gives the lines of one match's boards. */
export function boardWriter(lowercase: boolean, dialect?: Dialect): (view: View) => string[] {
  const textOf = boardTextWriter(lowercase, dialect);
  return (view) => textOf(view).split('\n').slice(0, -1);
}

export function pieceLines({ height, width, cells }: Piece, dialect?: Dialect): string[] {
  const notation = notationOf(dialect);
  const rows = new Array<string>(height).fill(EMPTY.repeat(width));
  paint(rows, cells, notation.filled);
  return [`Piece ${notation.order([height, width]).join(' ')}:`, ...rows];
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

const quoted = (reply: string) => JSON.stringify(excerpt(reply, 80));

function readRowFirst(reply: string): Reading<Action> {
  const words = answerWords(reply);
  if (words) return { action: [coordinate(words[0]), coordinate(words[1])] };
  return { unreadable: `expected "ROW COLUMN", not ${quoted(reply)}` };
}

/** 01-edu's engine takes nothing else, not even a space or a CR at the end. */
function readColumnFirst(reply: string): Reading<Action> {
  const [, column, row] = /^(-?\d+) (-?\d+)$/.exec(reply) ?? [];
  if (column && row) return { action: [coordinate(row), coordinate(column)] };
  return { unreadable: `expected "X Y" and nothing else, not ${quoted(reply)}`, malformed: true };
}

export const protocol: Protocol<View, Action, Options, never> = {
  name: 'filler',
  summary: `the referee's lines: a board and a piece in, "ROW COLUMN" out, or in ${EDU} "X Y"`,
  transport: { kind: 'lines' },

  converse({ seat, options, alias = './bot.filler', inIsolate, dialect: own }) {
    // No course's referee runs an isolate, so one that reads 42's lines gets them under either's rules.
    const dialect = inIsolate && own !== EDU ? undefined : options.dialect;
    const textOf = boardTextWriter(options.lowercase && dialect === options.dialect, dialect);
    return {
      open: () => [tellLines(`$$$ exec p${seat + 1} : [${alias}]`)],

      prompt: (view) => ({
        text: `${textOf(view)}${pieceLines(view.piece, dialect).join('\n')}\n`,
        reply: 'one',
      }),

      read: dialect === EDU ? readColumnFirst : readRowFirst,
    };
  },
};
