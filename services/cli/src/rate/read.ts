// Streams the games of a CSV file. Its first rows are read ahead, to find the header and its separator.

import { InputError } from '@ludus/contracts';
import { CsvError, parse, type Options } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { pipeline } from 'node:stream/promises';
import { count, counted } from '../terminal.ts';
import { isBlank, isSameHeader, quoted, readerFor, type Game } from './rows.ts';

const SEPARATORS = [',', ';', '\t', '|'];
const HEAD_BYTES = 64 * 1024;
const HEAD_ROWS = 100;
const MAX_ROW_KB = 1024;
/** As in Excel. Further separators are text, so that the limit on a row holds for empty cells too. */
const MAX_COLUMNS = 16_384;
const PROBLEMS_SHOWN = 10;

const DIALECT: Options = {
  bom: true,
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  relax_quotes: true,
  skip_empty_lines: true,
  ignore_last_delimiters: MAX_COLUMNS,
};

/** The parser's own count takes a CRLF inside quotes for two lines. */
const linesOf = (cells: readonly string[]) =>
  cells.reduce((lines, cell) => lines + (cell.match(/\r\n?|\n/g)?.length ?? 0), 1);

/** The parser keeps the opening quote of a cell that it could close only at some later cell's. */
const isRunOn = (cell: string) => cell.startsWith('"') && /[\r\n]/.test(cell);
const OPEN_QUOTE = 'a quote opens here and is not closed';

interface Row {
  readonly cells: string[];
  readonly line: number;
  /** Where it ends, by the parser's count. */
  readonly parserLine: number;
  /** Up to its end, without the empty ones. */
  readonly filledLines: number;
}

function firstRows(head: Buffer, delimiter: string): Row[] {
  const rows: Row[] = [];
  let filledLines = 0;
  parseAll(head, {
    ...DIALECT,
    delimiter,
    to: HEAD_ROWS,
    // The head may end inside quotes.
    skip_records_with_error: true,
    on_record: (cells, { empty_lines, lines }) => {
      const line = 1 + filledLines + empty_lines;
      filledLines += linesOf(cells);
      rows.push({ cells, line, parserLine: lines, filledLines });
      return null;
    },
  });
  return rows;
}

function whyNoHeader(rows: readonly Row[]): string {
  const first = rows.find(({ cells }) => !isBlank(cells));
  if (rows.some(({ cells }) => cells.join().includes('\0')))
    return 'it is not text in UTF-8, or in UTF-16 as spreadsheets write it; save it as "CSV UTF-8"';
  if (!first) return 'it has no rows';
  return `none of its first ${HEAD_ROWS} rows is a header with the columns first, second and result; line ${first.line} is ${quoted(first.cells.join())}`;
}

function findHeader(head: Buffer) {
  for (const delimiter of SEPARATORS) {
    const rows = firstRows(head, delimiter);
    for (const [index, header] of rows.entries()) {
      const read = readerFor(header.cells);
      if (read) return { delimiter, header, above: rows.slice(0, index), read };
    }
  }
  throw new InputError(whyNoHeader(firstRows(head, ',')));
}

async function readHead(chunks: AsyncIterator<Buffer>): Promise<Buffer> {
  let head = Buffer.alloc(0);
  while (head.length < HEAD_BYTES) {
    const next = await chunks.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  return head;
}

/** Hands over each game. If any row is bad, it ends with an error that names the first few. */
export async function readGames(
  input: AsyncIterable<Buffer>,
  take: (game: Game) => void,
): Promise<void> {
  const chunks = input[Symbol.asyncIterator]();
  const head = await readHead(chunks);
  const { delimiter, header, above, read } = findHeader(head);

  const problems: string[] = [];
  let badRows = 0;
  const refuse = (line: number, problem: string) => {
    if (badRows++ < PROBLEMS_SHOWN) problems.push(`  line ${line}: ${problem}`);
  };
  for (const { cells, line } of above)
    if (typeof read(cells) !== 'string') refuse(line, 'it is a result above the header');

  let { filledLines } = header;
  const parser = parse({
    ...DIALECT,
    delimiter,
    // The parser is slow at rows of another width than its first, which a title or header often has.
    from_line: header.parserLine + 1,
    max_record_size: MAX_ROW_KB * 1024,
    on_record: (cells, { empty_lines }) => {
      const line = 1 + filledLines + empty_lines;
      const lines = linesOf(cells);
      filledLines += lines;
      const game = lines > 1 && cells.some(isRunOn) ? OPEN_QUOTE : read(cells);
      if (typeof game !== 'string') take(game);
      else if (!isBlank(cells) && !isSameHeader(cells, header.cells)) refuse(line, game);
      return null;
    },
  });
  try {
    await pipeline(async function* () {
      yield head;
      yield* { [Symbol.asyncIterator]: () => chunks };
    }, parser.resume());
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    refuse(
      1 + filledLines + parser.info.empty_lines,
      error.code === 'CSV_MAX_RECORD_SIZE'
        ? `it takes more than ${count(MAX_ROW_KB)} KB, or ${OPEN_QUOTE}; the rest was not read`
        : OPEN_QUOTE,
    );
  }

  if (badRows === 0) return;
  const more = badRows > PROBLEMS_SHOWN ? [`  and ${count(badRows - PROBLEMS_SHOWN)} more`] : [];
  throw new InputError(
    [`${counted(badRows, 'bad row')}, so nothing was rated`, ...problems, ...more].join('\n'),
  );
}
