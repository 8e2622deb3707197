import { InputError, readQuotas } from '@ludus/contracts';
import { AHEAD_HEAD, counted, countedMatches, describeAhead, makeCsv } from '@ludus/format';
import { MIN_SAMPLES } from '@ludus/stats';
import { createReadStream } from 'node:fs';
import { CAUSES } from '../../../../../libs/ludus/src/option-file.ts';
import { print, printJson, warn, write } from '../../terminal.ts';
import { interval, signed } from '../../views/numbers.ts';
import {
  MAX_CROSS_TABLE_BOTS,
  RATING_HEADS,
  crossTable,
  rankedTables,
  ratingCells,
  ratingNotes,
} from '../../views/standings.ts';
import { readGames } from '../../../../../libs/ludus/src/rate/read.ts';
import { quoted } from '../../../../../libs/ludus/src/rate/rows.ts';
import { Scoreboard } from '../../../../../libs/ludus/src/rate/scoreboard.ts';
import { standingsOf, type FitFlags } from '../../../../../libs/ludus/src/rate/standings.ts';

/** For 1,000 bots it would take more memory than all the rest. */
const MAX_JSON_CROSS_TABLE_BOTS = 200;
const CSV_COLUMNS = [
  ...(['bot', 'elo', 'eloLow', 'eloHigh'] as const),
  ...(['wins', 'draws', 'losses', 'provisional', 'group'] as const),
];

type Rated = ReturnType<typeof standingsOf>;

async function readScoreboard(file: string): Promise<Scoreboard> {
  const board = new Scoreboard(readQuotas(process.env));
  const input = file === '-' ? process.stdin : createReadStream(file);
  try {
    await readGames(input, (game) => board.add(game));
    if (board.games === 0) throw new InputError('it has a header, but no results');
    return board;
  } catch (error) {
    const { code = '', syscall, message } = error as NodeJS.ErrnoException;
    if (!(error instanceof InputError) && !syscall) throw error;
    throw new InputError(`${file === '-' ? 'standard input' : file}: ${CAUSES[code] ?? message}`);
  } finally {
    input.destroy();
  }
}

function printText({ matches, standings, sideAdvantage }: Rated, board: Scoreboard): void {
  print(
    `${countedMatches(matches)} of ${counted(standings.length, 'bot')}`,
    '',
    ...rankedTables(
      standings,
      'r',
      [...RATING_HEADS, AHEAD_HEAD, 'Wins', 'Draws', 'Losses'],
      (standing) => [
        ...[...ratingCells(standing), describeAhead(standing)],
        ...[standing.wins, standing.draws, standing.losses],
      ],
    ),
    ...ratingNotes(standings, `${MIN_SAMPLES} matches`),
  );
  if (sideAdvantage) {
    const { elo, eloLow, eloHigh } = sideAdvantage;
    print(
      `The first seat is worth ${signed(elo)} Elo (${interval(eloLow, eloHigh)}), which the ratings leave out`,
    );
  }
  if (standings.length <= MAX_CROSS_TABLE_BOTS)
    print('', ...crossTable(standings, board.crossTable(standings.map(({ bot }) => bot))));
}

function warnOfDoubts({ standings, sideAdvantage }: Rated): void {
  if (standings.some(({ group }) => group > 0))
    warn('some bots have not met, even by way of others, so their ratings cannot be compared');
  if (sideAdvantage === null)
    warn(
      "the first seat's advantage cannot be told from strength, as too few bots played both seats. The ratings include it",
    );
  const spellings = new Map<string, string>();
  for (const { bot } of standings) {
    const spelling = bot
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\p{C}]|\.$/gu, '');
    const other = spellings.get(spelling);
    if (other) warn(`${quoted(other)} and ${quoted(bot)} are rated as two bots`);
    spellings.set(spelling, bot);
  }
}

export async function rate(
  file: string,
  flags: FitFlags & { readonly json?: boolean; readonly csv?: boolean },
): Promise<void> {
  if (flags.csv && flags.json) throw new InputError('give --csv or --json, not both');
  const board = await readScoreboard(file);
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
  warnOfDoubts(rated);
}
