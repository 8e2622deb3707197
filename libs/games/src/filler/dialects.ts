// School 42's referee and 01-edu's. Whichever it is, a position holds O and X, and a cell is row first.

import type { OptionSpec } from '@ludus/match';

export const ORIGINAL = '42';
export const EDU = '01-edu';

/** As options and positions hold it, which leave the original out. */
export type Dialect = typeof EDU | undefined;

/** How a referee writes a game down. */
export interface Notation {
  readonly header: string;
  /** By seat, and then by seat for the last piece. */
  readonly letters: readonly [string, string];
  readonly lastLetters: readonly [string, string];
  readonly filled: string;
  /** Puts a row and a column, or a height and a width, in the referee's order, or back again. */
  order<Part>(pair: readonly [Part, Part]): [Part, Part];
}

const PLATEAU: Notation = {
  header: 'Plateau',
  letters: ['O', 'X'],
  lastLetters: ['o', 'x'],
  filled: '*',
  order: ([row, column]) => [row, column],
};

const ANFIELD: Notation = {
  header: 'Anfield',
  letters: ['@', '$'],
  lastLetters: ['a', 's'],
  filled: 'O',
  order: ([row, column]) => [column, row],
};

export const notationOf = (dialect?: unknown): Notation => (dialect === EDU ? ANFIELD : PLATEAU);

const side = (seat: number) => (seat === 0 ? 0 : 1);

/** With no dialect, the letter that positions hold. */
export const letterOf = (seat: number, dialect?: Dialect) =>
  notationOf(dialect).letters[side(seat)];

export const lastLetterOf = (seat: number, dialect: Dialect) =>
  notationOf(dialect).lastLetters[side(seat)];

/** A position's cells in the dialect's letters. */
export const spell = (cells: string, dialect: Dialect) =>
  dialect ? cells.replace(/[OX]/g, (cell) => letterOf(cell === 'O' ? 0 : 1, dialect)) : cells;

export const dialectOption: OptionSpec = {
  kind: 'dialect',
  summary: `whose rules, maps and lines; if unset, as the bots' source shows, or else ${ORIGINAL}`,
  choices: [ORIGINAL, EDU],
  default: null,
  presets: { [EDU]: { scoring: 'cells', lowercase: true, wrap: false } },
};

/** As in '@' and "@a". Both seats' letters in one string count only in their order, since "$@" is the shell's. */
const hasLiteral = (code: string, letter: string, last: string) =>
  new RegExp(`(["'\`])${last}?[${letter}]${last}?\\1`).test(code);

/** A header that it looks for counts for more than its letters, since `$` and `X` have other uses. */
const HEADER_WEIGHT = 2;

function evidenceFor(dialect: Dialect, code: string): number {
  const { header, letters } = notationOf(dialect);
  // Not a file's name, nor a message that starts with the word.
  const readsHeader = new RegExp(`["'\`/]\\^?${header}(?![\\w.]| +\\p{L})`, 'u').test(code);
  const hasLetters =
    code.includes(`"${letters.join('')}"`) ||
    [0, 1].every((seat) => hasLiteral(code, letterOf(seat, dialect), lastLetterOf(seat, dialect)));
  return (readsHeader ? HEADER_WEIGHT : 0) + (hasLetters ? 1 : 0);
}

/** `text` is source without its comments, or a compiled program's bytes. */
export function detectDialect({ text, compiled }: { text: string; compiled: boolean }) {
  const weigh = (dialect: Dialect) =>
    compiled ? Number(text.includes(notationOf(dialect).header)) : evidenceFor(dialect, text);
  const [original, edu] = [weigh(undefined), weigh(EDU)];
  if (original !== edu) return original > edu ? ORIGINAL : EDU;
  // As a name, "plateau" shows nothing: it is French for a board.
  return original < HEADER_WEIGHT && !compiled && /anfield/i.test(text) ? EDU : undefined;
}
