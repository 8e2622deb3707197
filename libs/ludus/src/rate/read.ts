// Streams the games of a file, whose first bytes tell its kind.

import { InputError } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { LineError } from '@ludus/games/pgn';
import { peek } from '../lines.ts';
import { readCsv } from './csv.ts';
import type { Game, Results } from './game.ts';
import { readPgn } from './pgn.ts';
import { isJsonLines, readJsonLines } from './psyleague.ts';

const PROBLEMS_SHOWN = 10;

const hasPgnTag = (start: string) => /^\s*\[\w+\s*"/m.test(start);

/** Hands over each game, and returns how many have no result yet. If any row is bad, it ends with an error that names the first few. */
export async function readGames(
  input: AsyncIterable<Buffer>,
  take: (game: Game) => void,
): Promise<number> {
  const problems: string[] = [];
  let badRows = 0;
  const results: Results = (line, game) => {
    if (typeof game !== 'string') take(game);
    else if (badRows++ < PROBLEMS_SHOWN) problems.push(`  line ${line}: ${game}`);
  };
  const file = await peek(input);
  let unfinished = 0;
  const isPgn = !isJsonLines(file.start) && hasPgnTag(file.start);
  try {
    if (isPgn) unfinished = await readPgn(file, results);
    else if (isJsonLines(file.start)) await readJsonLines(file, results);
    else await readCsv(file.whole, results);
  } catch (error) {
    if (!(error instanceof LineError)) throw error;
    results(error.line, error.problem);
  }

  if (badRows === 0) return unfinished;
  const more = badRows > PROBLEMS_SHOWN ? [`  and ${count(badRows - PROBLEMS_SHOWN)} more`] : [];
  throw new InputError(
    [
      `${counted(badRows, isPgn ? 'bad game' : 'bad row')}, so nothing was rated`,
      ...problems,
      ...more,
    ].join('\n'),
  );
}
