import { TABLE_NOTE, counted, countedMatches, makeCsv } from '@ludus/format';
import type { Anchor, FitOptions, RatedResults, Scoreboard } from '@ludus/ludus/rate';
import { MIN_SAMPLES } from '@ludus/stats/few-samples';
import { InvalidArgumentError, type Command } from 'commander';
import * as z from 'zod';
import { numberIn, withCsv, withJson } from '../../flags.ts';
import { print, printJson, readInput, warn, write, type Output } from '../../terminal.ts';
import {
  MAX_CROSS_TABLE_BOTS,
  RATING_HEADS,
  RESULT_HEADS,
  crossTable,
  describeWorth,
  plainCells,
  rankedTables,
  ratingNotes,
} from '../../views/standings.ts';

/** A weaker prior is lost in the rounding of a million games. */
const LEAST_PRIOR_DRAWS = 0.001;
/** For 1,000 bots it would take more memory than all the rest. */
const MAX_JSON_CROSS_TABLE_BOTS = 200;
const CSV_COLUMNS = [
  ...(['bot', 'elo', 'eloLow', 'eloHigh'] as const),
  ...(['wins', 'draws', 'losses', 'provisional', 'group'] as const),
];

const FILE_HELP = `
CSV has the columns first, second and result. A result is the first bot's: 1, 0.5 or 0; or 1-0, 1/2-1/2 or 0-1.
For tables of any size it has bot_1, rank_1, bot_2, rank_2 and so on, with 1 as the best rank.`;

function priorDraws(text: string): number {
  const draws = numberIn(z.number().min(0).max(1e6))(text);
  if (draws > 0 && draws < LEAST_PRIOR_DRAWS)
    throw new InvalidArgumentError(`It must be 0, or at least ${LEAST_PRIOR_DRAWS}.`);
  return draws;
}

function anchor(text: string, earlier: readonly Anchor[] = []): Anchor[] {
  const [, bot, elo] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
  if (bot === undefined || elo === undefined)
    throw new InvalidArgumentError('It must have the form BOT=ELO.');
  return [...earlier, [bot, numberIn(z.number().min(-1e6).max(1e6))(elo)]];
}

function printText(rated: RatedResults, board: Scoreboard): void {
  const { matches, seats, standings, sideAdvantage } = rated;
  const sizes = seats ? `, at tables of ${[...new Set([seats.min, seats.max])].join(' to ')}` : '';
  print(
    `${countedMatches(matches)} of ${counted(standings.length, 'bot')}${sizes}`,
    '',
    ...rankedTables(standings, 'r', [...RATING_HEADS, ...RESULT_HEADS], plainCells),
    ...ratingNotes(standings, `${MIN_SAMPLES} matches`),
    ...(seats ? [`${TABLE_NOTE}, by rank`] : []),
    ...(sideAdvantage ? [describeWorth('The first seat', sideAdvantage)] : []),
  );
  if (standings.length <= MAX_CROSS_TABLE_BOTS)
    print('', ...crossTable(standings, board.crossTable(standings.map(({ bot }) => bot))));
}

async function rate(file: string, flags: FitOptions & Output): Promise<void> {
  const { readScoreboard, standingsOf, doubtsAbout } = await import('@ludus/ludus/rate');
  const board = await readInput(file, readScoreboard);
  const rated = standingsOf(board, flags);
  const names = rated.standings.map(({ bot }) => bot);
  if (flags.json) {
    const fits = names.length <= MAX_JSON_CROSS_TABLE_BOTS;
    printJson({ ...rated, ...(fits && { crossTable: board.crossTable(names) }) });
  } else if (flags.csv) {
    const rows = rated.standings.map((standing) =>
      CSV_COLUMNS.map((key) => (key === 'provisional' ? String(standing[key]) : standing[key])),
    );
    await write(makeCsv([CSV_COLUMNS, ...rows]));
  } else printText(rated, board);
  for (const doubt of doubtsAbout(rated)) warn(doubt);
}

export function addRate(program: Command): void {
  withJson(withCsv(program.command('rate'), 'print the standings as CSV'))
    .description('ratings from results that were played elsewhere')
    .argument('<file>', 'CSV, PGN or psyleague.games; - for standard input')
    .option('--prior-draws <n>', 'drawn games that pull each bot to 0 (default: 2)', priorDraws)
    .option('--seat-advantage', "fit the first seat's advantage, and leave it out of the ratings")
    .option(
      '--anchor <bot=elo>',
      "fix this bot's rating; repeatable (default: a mean of 0)",
      anchor,
    )
    .addHelpText('after', FILE_HELP)
    .action(rate);
}
