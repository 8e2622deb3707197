// A class list is a name on each line, or a table as a spreadsheet or a school's system saves it.

import { AccountName, InputError, parseInput } from '@ludus/contracts';
import { CsvError, parse } from 'csv-parse/sync';

const SEPARATORS = [',', ';', '\t', '|'];
/** The text holds none, so with it each line is one cell. */
const NO_SEPARATOR = '\0';
const HEAD_ROWS = 30;

const WHOLE = /^((full|display|student|students|member)?names?|students?|members?)$/;
const FIRST = /^(first|given|fore)names?$/;
const LAST = /^(last|family|sur)name$/;
const STAND_INS = [/^(username|user|login)$/, /^email(address)?$/];

interface Row {
  readonly cells: readonly string[];
  readonly line: number;
}

/** Without the apostrophe that keeps a spreadsheet from taking it for a formula. */
const textIn = (cell: string) => cell.trim().replace(/^=?"([^"]*)"$|^'(?=[-=+@])/, '$1');
const headingIn = (cell: string) => cell.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '');
const filled = ({ cells }: Row) => cells.filter(Boolean);

/** Those that are neither blank nor a comment. */
function rowsOf(text: string, delimiter: string, to?: number): Row[] {
  const rows: Row[] = [];
  parse(text, {
    delimiter,
    to,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    // While the separator is a guess, quotes may not pair up.
    skip_records_with_error: to !== undefined,
    on_record(record, { lines }) {
      const row = { cells: record.map(textIn), line: lines };
      if (!/^[,;\t|]*$|^# |^```/.test(row.cells.join(''))) rows.push(row);
      return null;
    },
  });
  return rows;
}

/** The columns that make up a name, if this row is a header. */
function columnsIn({ cells }: Row, column: string | undefined): number[] {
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
  return choices.find((columns) => !columns.includes(-1)) ?? [];
}

function namesUnder(header: Row, rows: readonly Row[], columns: readonly number[]): Row[] {
  const headings = header.cells.map(headingIn).join();
  const body = rows.filter(
    ({ cells, line }) => line > header.line && cells.map(headingIn).join() !== headings,
  );
  return body.map(({ cells, line }) => {
    if (cells.slice(header.cells.length).some(Boolean))
      throw new InputError(`line ${line} has more cells than the header; put quotes around a name`);
    return { line, cells: columns.map((column) => cells[column] ?? '') };
  });
}

function findNames(text: string, column: string | undefined): Row[] {
  for (const separator of SEPARATORS) {
    for (const header of rowsOf(text, separator, HEAD_ROWS)) {
      const columns = columnsIn(header, column);
      if (columns.length === 0) continue;
      if (header.cells.length > 1) return namesUnder(header, rowsOf(text, separator), columns);
      if (SEPARATORS.some((other) => header.cells[0]?.includes(other))) continue;
      return namesUnder(header, rowsOf(text, NO_SEPARATOR), columns);
    }
  }
  if (column !== undefined) throw new InputError(`no header has a column "${column}"`);

  for (const separator of SEPARATORS) {
    const rows = rowsOf(text, separator, Number.MAX_SAFE_INTEGER);
    const wide = rows.find((row) => filled(row).length > 1);
    if (wide) {
      throw new InputError(
        `line ${wide.line} has several cells, and no header says which is the name. Call that column "name"; or, if each line is one name, put the line "name" first`,
      );
    }
  }
  return rowsOf(text, NO_SEPARATOR).map(({ cells, line }) => ({
    line,
    cells: cells.map((cell) => textIn(cell.replace(/^[,;\t|]+|(?<![,;\t|])[,;\t|]+$/g, ''))),
  }));
}

/** `column` is the heading of the names, where it is not an ordinary one. */
export function readClassList(text: string, column?: string): string[] {
  if (/[\0\ufffd]/.test(text))
    throw new InputError('it is not text in UTF-8; save it as "CSV UTF-8"');
  try {
    const plain = text.replace(/\r\n?/g, '\n').replace(/^\ufeff?(sep=.$)?/im, '');
    const names = findNames(plain, column).map(({ cells, line }) => {
      if (cells.some((cell) => /^"|\n.*\n/.test(cell)))
        throw new InputError(`a quote opens in or before line ${line}, and is not closed`);
      return parseInput(AccountName, cells.join(' '), `line ${line}`);
    });
    if (names.length === 0) throw new InputError('it has no names');
    return names;
  } catch (error) {
    throw error instanceof CsvError ? new InputError('a quote opens and is not closed') : error;
  }
}
