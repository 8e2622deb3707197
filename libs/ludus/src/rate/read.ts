// Streams the games of a CSV file.

import { InputError } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { HEAD_ROWS, TableReader, type Row } from '../table-reader.ts';
import { quoted, readerFor, type Game } from './rows.ts';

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
