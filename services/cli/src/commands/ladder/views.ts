import {
  isCurrentBot,
  type Ladder,
  type LadderBot,
  type LadderHistory,
  type LadderRecord,
  type Standing,
} from '@ludus/contracts';
import {
  GAVE_UP_HEAD,
  counted,
  countedMatches,
  describeAdvantage,
  describeAhead,
  describeElo,
  describeInterval,
  describeScarcity,
  describeStrays,
} from '@ludus/format';
import type { Ludus } from '@ludus/ludus';
import { asLine, commandLine, table } from '@ludus/ludus/text';
import type { PlaceFlags } from '../../flags.ts';
import { printEither, signed, tell, toMinute } from '../../terminal.ts';
import {
  RATING_HEADS,
  RESULT_HEADS,
  faultLines,
  ratingNotes,
  resultCells,
} from '../../views/standings.ts';

const eloCell = (rating: Pick<Standing, 'elo' | 'provisional'> | null | undefined) =>
  rating ? describeElo(rating, signed) : '-';

/** Without a server, nothing plays between commands. */
const awaitsCommand = ({ activity }: LadderBot, ludus: Ludus) =>
  (activity === 'no-worker' || activity === 'paused') && !ludus.server;

function board(bots: readonly LadderBot[], ludus: Ludus): string {
  const unit = bots.find(({ standing }) => standing?.winnings)?.standing?.winnings?.standard.unit;
  const anyGaveUp = bots.some(({ standing }) => standing?.gaveUp);
  const figures = [
    ...RATING_HEADS,
    ...(unit ? [unit] : []),
    'Matches',
    ...(anyGaveUp ? [GAVE_UP_HEAD] : []),
    'Faults',
  ];
  const rows = bots.map((bot) => {
    const { rank, standing, matches } = bot;
    const winnings = standing?.winnings ? signed(standing.winnings.standard.mean) : '-';
    return [
      ...[rank ?? '', bot.bot, eloCell(standing)],
      ...(standing ? [describeInterval(standing, signed), describeAhead(standing)] : ['-', '']),
      ...(unit ? [winnings] : []),
      matches,
      ...(anyGaveUp ? [standing?.gaveUp ?? 0] : []),
      Object.values(standing?.faults ?? {}).reduce((sum, times) => sum + times, 0),
      awaitsCommand(bot, ludus) ? 'waits for "ludus ladder play"' : bot.reason,
    ];
  });
  return table(`rl${'r'.repeat(figures.length)}l`, [['#', 'Bot', ...figures, 'Now'], ...rows]);
}

function boards(bots: readonly LadderBot[], ludus: Ludus): string[] {
  const groups = [...new Set(bots.flatMap(({ standing }) => standing?.group ?? []))];
  if (groups.length < 2) return bots.length > 0 ? ['', board(bots, ludus)] : [];
  const unrated = bots.filter(({ standing }) => !standing);
  return [
    ...groups.flatMap((group, index) => [
      '',
      `Group ${index + 1}`,
      board(
        bots.filter(({ standing }) => standing?.group === group),
        ludus,
      ),
    ]),
    ...(unrated.length > 0 ? ['', 'Not rated', board(unrated, ludus)] : []),
    'No matches link these groups yet, so only ratings of one group can be compared',
  ];
}

const problemLines = ({ bot, problem }: LadderBot) =>
  problem === null ? [] : ['', asLine(`${bot} was set aside:`), problem];

function footnotes(ladder: Ladder, shown: readonly LadderBot[]): string[] {
  const hidden = ladder.bots.length - shown.length;
  const standings = shown.flatMap(({ standing }) => standing ?? []);
  return [
    ...ratingNotes(standings),
    ...[...describeScarcity(standings), ...describeStrays(standings)].map(asLine),
    ...describeAdvantage(ladder, signed),
    ...(hidden > 0 ? [`--all adds ${counted(hidden, 'version')} that left`] : []),
  ];
}

export function showLadder(
  ludus: Ludus,
  ladder: Ladder,
  flags: PlaceFlags & { all?: boolean },
): void {
  const { name, game, seats, status, matches, evaluation, bots } = ladder;
  const shown = bots.filter((bot) => flags.all ?? isCurrentBot(bot, bots));
  const idle = status === 'running' && bots.some((bot) => awaitsCommand(bot, ludus));
  printEither(
    flags,
    ladder,
    `${name}: ${game}${seats > 2 ? `, ${seats} seats` : ''}, ${countedMatches(matches)} (${idle ? 'waiting' : status}), evaluation ${evaluation}`,
    ...boards(shown, ludus),
    ...footnotes(ladder, shown),
    ...shown.flatMap(problemLines),
  );
  if (shown.length === 0 && !flags.json)
    tell(`To add bots: ${commandLine(flags, 'ladder', 'join', name, 'BOT')}`);
}

export function showRecord(ludus: Ludus, record: LadderRecord, flags: PlaceFlags): void {
  const rows = record.opponents.map((each) => [each.opponent, ...resultCells(each)]);
  printEither(
    flags,
    record,
    board([record], ludus),
    ...(rows.length > 0 ? ['', table('lr', [['Against', ...RESULT_HEADS], ...rows])] : []),
    ...faultLines(record.standing ? [record.standing] : [], flags),
    ...problemLines(record),
  );
}

/** More would not fit a terminal. The JSON has every point. */
const MAX_COLUMNS = 8;

type Points = LadderHistory['points'];

function evenlyPicked(points: Points): Points {
  const columns = Math.min(points.length, MAX_COLUMNS);
  return Array.from({ length: columns }, (_, column) => column).flatMap(
    (column) => points[Math.round((column * (points.length - 1)) / Math.max(1, columns - 1))] ?? [],
  );
}

export function overview(all: Points): string {
  const points = evenlyPicked(all);
  const strongestFirst = points
    .toReversed()
    .flatMap(({ ratings }) => ratings.toSorted((one, other) => other.elo - one.elo));
  const rows = [...new Set(strongestFirst.map(({ bot }) => bot))].map((bot) => [
    bot,
    ...points.map(({ ratings }) => eloCell(ratings.find((rating) => rating.bot === bot))),
  ]);
  return table('lr', [['Elo after matches', ...points.map(({ matches }) => matches)], ...rows]);
}

export function everyPoint(points: Points): string {
  const rows = points.flatMap(({ at, matches, ratings }) =>
    ratings.map((rating) => [
      ...[toMinute(at), matches, rating.bot],
      ...[eloCell(rating), describeInterval(rating, signed)],
    ]),
  );
  return table('lrlr', [['Time (UTC)', "Ladder's matches", 'Bot', 'Elo', '95% interval'], ...rows]);
}
