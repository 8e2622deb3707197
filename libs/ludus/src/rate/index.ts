// Ratings from results that were played elsewhere. They need no store, so this loads none.

import { InputError, readQuotas } from '@ludus/contracts';
import { readGames } from './read.ts';
import { quoted } from './rows.ts';
import { Scoreboard } from './scoreboard.ts';
import { standingsOf } from './standings.ts';

export type { Scoreboard } from './scoreboard.ts';
export { standingsOf, type Anchor, type FitOptions } from './standings.ts';

export type RatedResults = ReturnType<typeof standingsOf>;

export async function readScoreboard(input: AsyncIterable<Buffer>): Promise<Scoreboard> {
  const board = new Scoreboard(readQuotas(process.env));
  await readGames(input, (game) => board.add(game));
  if (board.games === 0) throw new InputError('it has a header, but no results');
  return board;
}

export function* doubtsAbout({ standings, sideAdvantage }: RatedResults): Generator<string> {
  if (standings.some(({ group }) => group > 0))
    yield 'some bots have not met, even by way of others, so their ratings cannot be compared';
  if (sideAdvantage === null)
    yield "the first seat's advantage cannot be told from strength, as too few bots played both seats. The ratings include it";
  const spellings = new Map<string, string>();
  for (const { bot } of standings) {
    const spelling = bot
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\p{C}]|\.$/gu, '');
    const other = spellings.get(spelling);
    if (other) yield `${quoted(other)} and ${quoted(bot)} are rated as two bots`;
    spellings.set(spelling, bot);
  }
}
