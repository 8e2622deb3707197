// The tables of a game for one, and of the time that moves took.

import { ranksOf, type MoveTime, type Standing } from '@ludus/contracts';
import {
  AHEAD_HEAD,
  MOVE_TIME_HEADS,
  MOVE_TIME_TITLE,
  SCORE_HEADS,
  count,
  describeAhead,
  moveTimeCells,
  moveTimeNotes,
  placesFor,
  scoreCells,
} from '@ludus/format';
import { asLine, table } from '@ludus/ludus/text';
import { ifOwned, ownerAlign } from './owners.ts';

export function faultsOf({ faults, substitutions }: Standing): string {
  const kinds = Object.entries({ ...faults, substituted: substitutions }).filter(
    ([, times]) => times > 0,
  );
  return kinds.map(([kind, times]) => `${count(times)} ${kind}`).join(', ') || '0';
}

export function scoreTable(standings: readonly Standing[]): string {
  const places = placesFor(standings);
  const ranks = ranksOf(standings.filter(({ score }) => score));
  const rows = standings.map((standing) => [
    ranks.get(standing.bot) ?? '-',
    standing.bot,
    ...ifOwned(standings, standing.owner),
    ...scoreCells(standing, places),
    describeAhead(standing),
    standing.score?.matches ?? 0,
    faultsOf(standing),
  ]);
  const head = [
    '#',
    'Bot',
    ...ifOwned(standings, 'Owner'),
    ...SCORE_HEADS,
    AHEAD_HEAD,
    'Matches',
    'Failures',
  ];
  return table(`rl${ownerAlign(standings)}rrrrrl`, [head, ...rows]);
}

/** With a blank line before it, or nothing if no bot has times. */
export function moveTimeLines(times: readonly MoveTime[] = []): string[] {
  const rows = times.map((own) => [own.bot, ...moveTimeCells(own)]);
  if (rows.length === 0) return [];
  return [
    '',
    MOVE_TIME_TITLE,
    table('lr', [['Bot', ...MOVE_TIME_HEADS], ...rows]),
    ...moveTimeNotes(times).map(asLine),
  ];
}
