import {
  isCurrentBot,
  type Ladder,
  type LadderBot,
  type LadderHistory,
  type LadderRecord,
  type Standing,
} from '@ludus/contracts';
import {
  AHEAD_HEAD,
  GAVE_UP_HEAD,
  SCORE_HEADS,
  STOPPED_HEAD,
  counted,
  countedMatches,
  describeAdvantage,
  describeAhead,
  describeContest,
  describeElo,
  describeInterval,
  describeGameFailures,
  describeRelative,
  describeScarcity,
  describeSeats,
  describeTerms,
  describeStrays,
  hasRelative,
  ladderScoreNotes,
  placesFor,
  scoreCells,
  timesOf,
} from '@ludus/format';
import type { Ludus } from '@ludus/ludus';
import { asLine, commandLine, table } from '@ludus/ludus/text';
import type { PlaceFlags } from '../../flags.ts';
import { printEither, signed, tell, toMinute } from '../../terminal.ts';
import { ifOwned, ownerAlign } from '../../views/owners.ts';
import { faultsOf, moveTimeLines } from '../../views/scores.ts';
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

const nowCell = (bot: LadderBot, ludus: Ludus) =>
  awaitsCommand(bot, ludus) ? 'waits for "ludus ladder play"' : bot.reason;

const standingsOf = (bots: readonly LadderBot[]) => bots.flatMap(({ standing }) => standing ?? []);

/** In a game for one. */
function scoreBoard(bots: readonly LadderBot[], ludus: Ludus): string {
  const places = placesFor(standingsOf(bots));
  const rows = bots.map((bot) => {
    const { rank, standing, matches } = bot;
    const [relative, ...mean] = scoreCells(standing ?? { provisional: false }, places);
    return [
      ...[
        rank ?? '',
        bot.bot,
        ...ifOwned(bots, bot.owner),
        hasRelative(bot) ? relative : '-',
        ...mean,
      ],
      ...(standing ? [describeAhead(standing), matches, faultsOf(standing)] : ['', matches, 0]),
      nowCell(bot, ludus),
    ];
  });
  const head = [
    '#',
    'Bot',
    ...ifOwned(bots, 'Owner'),
    ...SCORE_HEADS,
    AHEAD_HEAD,
    'Matches',
    'Failures',
    'Now',
  ];
  return table(`rl${ownerAlign(bots)}rrrrrll`, [head, ...rows]);
}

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
      ...[rank ?? '', bot.bot, ...ifOwned(bots, bot.owner), eloCell(standing)],
      ...(standing ? [describeInterval(standing, signed), describeAhead(standing)] : ['-', '']),
      ...(unit ? [winnings] : []),
      matches,
      ...(anyGaveUp ? [standing?.gaveUp ?? 0] : []),
      Object.values(standing?.faults ?? {}).reduce((sum, times) => sum + times, 0),
      nowCell(bot, ludus),
    ];
  });
  const head = ['#', 'Bot', ...ifOwned(bots, 'Owner'), ...figures, 'Now'];
  return table(`rl${ownerAlign(bots)}${'r'.repeat(figures.length)}l`, [head, ...rows]);
}

function boards({ seats }: Ladder, bots: readonly LadderBot[], ludus: Ludus): string[] {
  if (bots.length === 0) return [];
  if (seats === 1) return ['', scoreBoard(bots, ludus)];
  const groups = [...new Set(bots.flatMap(({ standing }) => standing?.group ?? []))];
  if (groups.length < 2) return ['', board(bots, ludus)];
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
  const standings = standingsOf(shown);
  const notes =
    ladder.seats === 1
      ? ladderScoreNotes(ladder, shown)
      : [...ratingNotes(standings), ...describeScarcity(standings)];
  return [
    ...[...notes, ...describeStrays(standings)].map(asLine),
    ...describeAdvantage(ladder, signed),
    ...describeGameFailures(ladder).map(asLine),
    ...(hidden > 0 ? [`--all adds ${counted(hidden, 'version')} that left`] : []),
  ];
}

function gameLines(ladder: Ladder): string[] {
  const { gameFailures, problem } = ladder;
  return [
    ...(gameFailures ? ['', 'The game has failed:', gameFailures.words] : []),
    ...(problem === undefined ? [] : ['', `${STOPPED_HEAD}:`, problem]),
  ];
}

function contestLines(ladder: Ladder, flags: PlaceFlags): string[] {
  const { name, hasRules, final } = ladder;
  return [
    ...describeContest(ladder),
    ...(hasRules ? [`Its rules: ${commandLine(flags, 'ladder', 'rules', name)}`] : []),
    ...(final ? [`Its final: ${commandLine(flags, 'evaluations', 'show', final)}`] : []),
  ];
}

export function showLadder(
  ludus: Ludus,
  ladder: Ladder,
  flags: PlaceFlags & { all?: boolean },
): void {
  const { name, game, conditions, status, matches, evaluation, bots } = ladder;
  const shown = bots.filter((bot) => flags.all ?? isCurrentBot(bot, bots));
  const idle = status === 'running' && bots.some((bot) => awaitsCommand(bot, ludus));
  const facts = [
    game,
    describeSeats(ladder),
    ...describeTerms(conditions),
    countedMatches(matches),
  ].filter(Boolean);
  printEither(
    flags,
    ladder,
    `${name}: ${facts.join(', ')} (${idle ? 'waiting' : status}), evaluation ${evaluation}`,
    ...contestLines(ladder, flags),
    ...boards(ladder, shown, ludus),
    ...footnotes(ladder, shown),
    ...moveTimeLines(timesOf(shown, ladder.moveTimes)),
    ...shown.flatMap(problemLines),
    ...gameLines(ladder),
  );
  if (shown.length === 0 && !ladder.closed && !flags.json)
    tell(`To add bots: ${commandLine(flags, 'ladder', 'join', name, 'BOT')}`);
}

export function showRecord(ludus: Ludus, record: LadderRecord, flags: PlaceFlags): void {
  const standings = standingsOf([record]);
  const rows = record.opponents.map((each) => [each.opponent, ...resultCells(each)]);
  printEither(
    flags,
    record,
    (record.forOne ? scoreBoard : board)([record], ludus),
    ...(rows.length > 0 ? ['', table('lr', [['Against', ...RESULT_HEADS], ...rows])] : []),
    ...faultLines(standings, flags),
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

function scoreOverview(points: Points): string {
  const bestFirst = points
    .toReversed()
    .flatMap(({ scores = [] }) => scores.toSorted((one, other) => other.relative - one.relative));
  const rows = [...new Set(bestFirst.map(({ bot }) => bot))].map((bot) => [
    bot,
    ...points.map(({ scores }) => {
      const score = scores?.find((each) => each.bot === bot);
      return score ? describeRelative(score) : '-';
    }),
  ]);
  const head = ['Relative score after matches', ...points.map(({ matches }) => matches)];
  return table('lr', [head, ...rows]);
}

function everyScore(points: Points): string {
  const rows = points.flatMap(({ at, matches, scores = [] }) =>
    scores.map((score) => [
      toMinute(at),
      matches,
      score.bot,
      describeRelative(score),
      score.matches,
    ]),
  );
  return table('lrlr', [['Time (UTC)', "Ladder's matches", 'Bot', 'Relative', 'Matches'], ...rows]);
}

export function overview(all: Points): string {
  const points = evenlyPicked(all);
  if (points[0]?.scores) return scoreOverview(points);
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
  if (points[0]?.scores) return everyScore(points);
  const rows = points.flatMap(({ at, matches, ratings }) =>
    ratings.map((rating) => [
      ...[toMinute(at), matches, rating.bot],
      ...[eloCell(rating), describeInterval(rating, signed)],
    ]),
  );
  return table('lrlr', [['Time (UTC)', "Ladder's matches", 'Bot', 'Elo', '95% interval'], ...rows]);
}
