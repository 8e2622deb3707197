// Streams the results of a file in PGN. Their moves are not checked, so they may be of any game.

import { PgnReader, type PgnGame } from '@ludus/games/pgn';
import { readLines, type Peeked } from '../lines.ts';
import { problemOfNames, quoted, type Game, type Results } from './game.ts';

const UNFINISHED = '*';
const RANKS = new Map([
  ['1-0', [1, 2]],
  ['0-1', [2, 1]],
  ['1/2-1/2', [1, 1]],
]);

const tidy = (result: string | undefined) => result?.replace(/\s/g, '').replaceAll('½', '1/2');

/** Nothing for one that is still going on. */
function gameIn({ tags, result: mark }: PgnGame): Game | string | undefined {
  const [tagged, marked] = [tidy(tags.get('result')?.value), tidy(mark)];
  const [result, rival] = [tagged, marked].filter((each) => each && each !== UNFINISHED);
  const names = ['white', 'black'].map((side) => tags.get(side)?.value.trim().normalize() ?? '');
  if (names.some((name) => name === '' || name === '?'))
    return 'it does not name both players in the tags White and Black';
  if (result === undefined) return (tagged ?? marked) ? undefined : 'it has no result';
  if (rival !== undefined && rival !== result)
    return `its tag has the result ${quoted(result)}, and its moves end with ${quoted(rival)}`;
  const ranks = RANKS.get(result);
  if (!ranks) return `the result ${quoted(result)} is none of 1-0, 1/2-1/2, 0-1 and *`;
  return problemOfNames(names) ?? ranks.map((rank, seat) => ({ bot: names[seat] ?? '', rank }));
}

/** Returns how many games have no result yet. */
export async function readPgn(file: Peeked, results: Results): Promise<number> {
  let unfinished = 0;
  const reader = new PgnReader((pgn) => {
    // Text that has neither tags nor a result, such as a title, is no game.
    if (pgn.tags.size === 0 && pgn.result === undefined) return;
    const game = gameIn(pgn);
    if (game === undefined) unfinished++;
    else results(pgn.line, game);
  });
  await readLines(file, (text, line) => reader.read(text, line));
  reader.end();
  return unfinished;
}
