// A class list is a name on each line, or a table as a spreadsheet or a school's system saves it.

import { AccountName, InputError, parseInput } from '@ludus/contracts';
import { Readable } from 'node:stream';
import { TableReader, headingIn, textIn, type Header, type Row } from '../table-reader.ts';

const WHOLE = /^((full|display|student|students|member)?names?|students?|members?)$/;
const FIRST = /^(first|given|fore)names?$/;
const LAST = /^(last|family|sur)name$/;
const STAND_INS = [/^(username|user|login)$/, /^email(address)?$/];
/** Headings that are as likely a title. */
const PLURAL = /^(students|members|names)$/;
/** Headings that are as likely someone's role or login. */
const ROLE = /^(student|member|user)$/;

/** A comment, a Markdown fence, Excel's `sep=` line, or what is left of an empty row. */
const REMARK = /^# |^```|^(sep=)?[,;|\s]*$/i;
/** One of these words with nothing but figures, so that a team may be called "Total Recall". */
const TOTALS =
  /^(grand ?|sub-?|class )?(totals?|average)(?![-\w])\P{L}*((students|members|names)\P{L}*)?$/iu;
/** In a single column only their number tells the lines of a title from names. */
const MAX_TITLE_LINES = 3;

const filledIn = (cells: readonly string[]) => cells.map(textIn).filter(Boolean);
const lineOf = (cells: readonly string[]) => filledIn(cells).join(' ');
const isRemark = (cells: readonly string[]) => REMARK.test(lineOf(cells));

function isTotal(cells: readonly string[], columns: readonly number[] = []): boolean {
  const name = columns.map((column) => cells[column] ?? '');
  return TOTALS.test(lineOf(cells)) || TOTALS.test(lineOf(name));
}

/** The columns that make up a name, if this row is a header. */
function columnsIn(cells: readonly string[], column: string | undefined): number[] | undefined {
  if (isRemark(cells)) return undefined;
  const headings = cells.map(headingIn);
  const at = (pattern: RegExp) => headings.findIndex((heading) => pattern.test(heading));
  const [whole, first, last] = [at(WHOLE), at(FIRST), at(LAST)];
  // Beside one part of a name, "name" is the other.
  const parts = [
    [first, last],
    [first, whole],
    [whole, last],
    [whole],
    ...STAND_INS.map((pattern) => [at(pattern)]),
    [first],
  ];
  const choices = column === undefined ? parts : [[headings.indexOf(headingIn(column))]];
  return choices.find((columns) => !columns.includes(-1));
}

const reads = ({ cells, columns }: Header<number[]>, pattern: RegExp) =>
  columns.every((column) => pattern.test(headingIn(cells[column])));

/** Of two rows in a row that read as headers, the first may be a title, or the second a person. */
function isTitle(row: Header<number[]>, next: Header<number[]>): boolean {
  const width = filledIn(row.cells).length;
  const isWider = filledIn(next.cells).length > width;
  if (!reads(next, ROLE) && !reads(next, PLURAL))
    return isWider || reads(row, PLURAL) || (width === 1 && reads(row, ROLE));
  return width === 1 && reads(row, PLURAL);
}

/** In a single column, whether what stands above the header could as well be names. */
function mayBeName(header: Header<number[]>): boolean {
  const title = header.above.filter(({ cells }) => !isRemark(cells));
  const isLogin = ({ cells }: Row) =>
    !lineOf(cells).includes(' ') && !PLURAL.test(headingIn(cells[0]));
  return title.length > MAX_TITLE_LINES || (reads(header, ROLE) && title.some(isLogin));
}

function refuse(line: number, problem: string): never {
  throw new InputError(`line ${line}: ${problem}`);
}

function nameIn({ cells, line }: Row, columns: readonly number[] | undefined): string {
  const parts = columns?.map((column) => textIn(cells[column] ?? '')) ?? filledIn(cells);
  if (!columns && parts.length > 1) {
    refuse(
      line,
      'it has several cells, and no header says which is the name. Call that column "name"; or, if each line is one name, put the line "name" first',
    );
  }
  // Two stray quotes make one cell of all the lines between them.
  if (parts.some((part) => /^"|\n.*\n/.test(part)))
    refuse(line, 'a quote opens here and is not closed');
  return parseInput(AccountName, parts.join(' '), `line ${line}`);
}

/** `column` is the heading of the names, where it is not an ordinary one. */
export async function readClassList(text: string, column?: string): Promise<string[]> {
  if (/[\0\ufffd]/.test(text))
    throw new InputError('it is not text in UTF-8; save it as "CSV UTF-8"');
  const table = await TableReader.open(Readable.from([Buffer.from(text)]));
  const header = table.findHeader((cells) => columnsIn(cells, column), isTitle);
  if (!header && column !== undefined) throw new InputError(`no header has a column "${column}"`);
  if (header?.cells.length === 1 && mayBeName(header)) {
    refuse(
      header.line,
      'it reads as a header, and the lines above it as names. Take the title out; or, if each line is one name, put the line "name" first',
    );
  }

  const names: string[] = [];
  await table.read(
    header,
    (row) => names.push(nameIn(row, header?.columns)),
    refuse,
    (cells) => isRemark(cells) || isTotal(cells, header?.columns),
  );
  if (names.length === 0) {
    const advice = `, only a header on line ${header?.line}. If that is a name, put the line "name" first`;
    throw new InputError(`it has no names${header ? advice : ''}`);
  }
  return names;
}
