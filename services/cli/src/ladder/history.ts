import type { LadderHistory } from '@ludus/contracts';
import { describeInterval } from '@ludus/format';
import { print, table, toMinute } from '../terminal.ts';
import { signed } from '../views/numbers.ts';
import { eloCell } from '../commands/ladder/views.ts';

/** More would not fit a terminal. The JSON has every point. */
const MAX_COLUMNS = 8;

type Points = LadderHistory['points'];

function evenlyPicked(points: Points): Points {
  const columns = Math.min(points.length, MAX_COLUMNS);
  return Array.from({ length: columns }, (_, column) => column).flatMap(
    (column) => points[Math.round((column * (points.length - 1)) / Math.max(1, columns - 1))] ?? [],
  );
}

function overview(all: Points): string {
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

function everyPoint(points: Points): string {
  const rows = points.flatMap(({ at, matches, ratings }) =>
    ratings.map((rating) => [
      ...[toMinute(at), matches, rating.bot],
      ...[eloCell(rating), describeInterval(rating, signed)],
    ]),
  );
  return table('lrlr', [['Time (UTC)', "Ladder's matches", 'Bot', 'Elo', '95% interval'], ...rows]);
}

export function showHistory({ points }: LadderHistory, ofOneBot: boolean): void {
  print(ofOneBot ? everyPoint(points) : overview(points));
}
