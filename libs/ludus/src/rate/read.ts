// Streams the games of a CSV file.

import { InputError, MAX_NAME_LENGTH } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { HEAD_ROWS, TableReader, textIn, type Row } from '../table-reader.ts';

export interface Game {
  readonly first: string;
  readonly second: string;
  readonly firstPoints: number;
}

/** A row's game, or what is wrong with it. */
type RowReader = (cells: readonly string[]) => Game | string;

const PLAIN_COLUMNS = ['first', 'second', 'result'];
/** As `ludus matches --csv` writes them. */
const MATCH_COLUMNS = ['bot_1', 'bot_2', 'rank_1', 'rank_2'];

const DATE_OR_TIME =
  /^(\d+[-./]\d+[-./]\d+|\d+[-./ ]+\p{L}{3}|\p{L}{3,4}[-./ ]+\d\d$|\d+:\d\d|\d{5}$)/u;
const NOT_UTF_8 = 'it is not in UTF-8; save the file as "CSV UTF-8"';

export const quoted = (text: string) =>
  JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);

function pointsIn(text: string): number {
  if (text === '½' || text === '1/2') return 0.5;
  const points = /^[\d.,]+(e[-+]?\d+)?$/i.test(text) ? Number(text.replace(',', '.')) : NaN;
  return [0, 0.5, 1].includes(points) ? points : NaN;
}

function resultIn(cell: string): number | string {
  // ="1-0" and '1-0 keep a spreadsheet from making a date of it.
  const text = cell.replace(/^\s*['=]|[\s"]/g, '');
  const [own = NaN, other = 1 - own, ...more] = text.split(/(?<!e)[\p{Pd}−:]/iu).map(pointsIn);
  if (own + other === 1 && more.length === 0) return own;
  if (text === '') return 'it has no result';
  if (text.includes('\ufffd')) return NOT_UTF_8;
  return DATE_OR_TIME.test(cell.trim())
    ? `the result ${quoted(cell)} looks like a date or time that a spreadsheet made of a score; write 1, 0.5 or 0`
    : `the result ${quoted(cell)} is none of 1, 0.5, 0, 1-0, 1/2-1/2 and 0-1`;
}

function resultOfRanks(ranks: readonly string[]): number | string {
  const [own = 0, other = 0] = ranks.map(Number);
  if (own >= 1 && other >= 1) return (1 + Math.sign(other - own)) / 2;
  return `the ranks ${ranks.map(quoted).join(' and ')} are not both numbers from 1 up`;
}

function problemOfName(name: string, seat: string): string | undefined {
  if (name === '') return `it has no ${seat} bot`;
  if (name.includes('\ufffd')) return NOT_UTF_8;
  if (name.length > MAX_NAME_LENGTH)
    return `the name ${quoted(name)} has more than ${MAX_NAME_LENGTH} characters`;
  return undefined;
}

/** Nothing if these cells are not a header. */
function readerFor(header: readonly string[]): RowReader | undefined {
  const headings = header.map((cell) => textIn(cell).toLowerCase());
  const wanted = [PLAIN_COLUMNS, MATCH_COLUMNS].find((names) =>
    names.every((name) => headings.includes(name)),
  );
  if (!wanted) return undefined;
  const twice = wanted.find((name) => headings.indexOf(name) !== headings.lastIndexOf(name));
  if (twice) throw new InputError(`the header has two columns named "${twice}"`);
  if (wanted === MATCH_COLUMNS && headings.includes('bot_3'))
    throw new InputError('these matches have more than two seats, and only two can be rated here');
  const [firstAt = 0, secondAt = 0, resultAt = 0, otherAt] = wanted.map((name) =>
    headings.indexOf(name),
  );

  return (cells) => {
    const first = textIn(cells[firstAt] ?? '');
    const second = textIn(cells[secondAt] ?? '');
    const problem = problemOfName(first, 'first') ?? problemOfName(second, 'second');
    if (problem) return problem;
    if (first === second) return `${quoted(first)} plays itself, which says nothing of its rating`;
    const result = cells[resultAt] ?? '';
    const firstPoints =
      otherAt === undefined ? resultIn(result) : resultOfRanks([result, cells[otherAt] ?? '']);
    return typeof firstPoints === 'string' ? firstPoints : { first, second, firstPoints };
  };
}

const PROBLEMS_SHOWN = 10;

function whyNoHeader(rows: readonly Row[]): string {
  const [first] = rows;
  if (rows.some(({ cells }) => cells.join().includes('\0')))
    return 'it is not text in UTF-8, or in UTF-16 as spreadsheets write it; save it as "CSV UTF-8"';
  if (!first) return 'it has no rows';
  return `none of its first ${HEAD_ROWS} rows is a header with the columns first, second and result; line ${first.line} is ${quoted(first.cells.join())}`;
}

/** Hands over each game. If any row is bad, it ends with an error that names the first few. */
export async function readGames(
  input: AsyncIterable<Buffer>,
  take: (game: Game) => void,
): Promise<void> {
  const table = await TableReader.open(input);
  const header = table.findHeader(readerFor);
  if (!header) throw new InputError(whyNoHeader(table.firstRows()));
  const gameIn = header.columns;

  const problems: string[] = [];
  let badRows = 0;
  const refuse = (line: number, problem: string) => {
    if (badRows++ < PROBLEMS_SHOWN) problems.push(`  line ${line}: ${problem}`);
  };
  for (const { cells, line } of header.above)
    if (typeof gameIn(cells) !== 'string') refuse(line, 'it is a result above the header');
  const takeRow = ({ cells, line }: Row) => {
    const game = gameIn(cells);
    if (typeof game === 'string') refuse(line, game);
    else take(game);
  };
  await table.read(header, takeRow, refuse);

  if (badRows === 0) return;
  const more = badRows > PROBLEMS_SHOWN ? [`  and ${count(badRows - PROBLEMS_SHOWN)} more`] : [];
  throw new InputError(
    [`${counted(badRows, 'bad row')}, so nothing was rated`, ...problems, ...more].join('\n'),
  );
}
