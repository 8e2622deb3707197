import {
  boundOf,
  type Evaluation,
  type EvaluationSpec,
  type SideStanding,
  type Standing,
  type Summary,
} from '@ludus/contracts';
import {
  AHEAD_HEAD,
  AHEAD_NOTE,
  GAVE_UP_HEAD,
  GAVE_UP_NOTE,
  TABLE_NOTE,
  UNKNOWN_ADVANTAGE_NOTE,
  count,
  countedMatches,
  describeAhead,
  describeElo,
  describeInterval,
  describeReused,
  describeScarcity,
  describeSeeds,
  matchesPlayed,
  meetingsIn,
  splitByGroup,
  whyProvisional,
} from '@ludus/format';
import { asLine, table } from '@ludus/ludus/text';
import { givenDialect } from '@ludus/match';
import { MIN_SAMPLES, MIN_SEEDS } from '@ludus/stats';
import type { PlaceFlags } from '../flags.ts';
import { faultLines } from './faults.ts';
import { interval, signed } from './numbers.ts';

/** More would not fit a terminal. The JSON has every pairing. */
export const MAX_CROSS_TABLE_BOTS = 16;

function faultsOf({ faults, substitutions }: Standing): string {
  const kinds = Object.entries({ ...faults, substituted: substitutions }).filter(
    ([, times]) => times > 0,
  );
  return kinds.map(([kind, times]) => `${count(times)} ${kind}`).join(', ') || '0';
}

/** What a table of ratings needs to know of a bot. */
export type Rated = SideStanding;

export const RATING_HEADS = ['Elo', '95% interval'];

export function ratingCells(standing: Rated): string[] {
  const { elo, eloLow = 0, eloHigh = 0, provisional = false } = standing;
  if (elo === undefined || matchesPlayed(standing) === 0) return ['-', '-'];
  return [
    describeElo({ elo, provisional }, signed),
    describeInterval({ ...standing, eloLow, eloHigh }, signed),
  ];
}

/** `tooFew` is what makes a rating provisional, as in "30 games". */
export function ratingNotes(standings: readonly Rated[], tooFew?: string): string[] {
  return [
    standings.some(({ aheadOf }) => aheadOf) && AHEAD_NOTE,
    standings.some(boundOf) && 'A perfect or zero score bounds a rating on one side only',
    standings.some(({ provisional }) => provisional) && `? provisional: ${whyProvisional(tooFew)}`,
  ].filter((note) => typeof note === 'string');
}

/**
 * A ranked table of the standings, which come best first; `head` and `cellsOf` give the columns after the
 * name. Groups that never met each get a table, and bots that are alone in theirs share one without ranks.
 */
export function rankedTables<Row extends Rated>(
  standings: readonly Row[],
  aligns: string,
  head: readonly string[],
  cellsOf: (standing: Row) => (string | number)[],
): string[] {
  const draw = (rows: readonly Row[], ranked = true) =>
    table(`rl${aligns}`, [
      ['#', 'Bot', ...head],
      ...rows.map((row, index) => [ranked ? index + 1 : '-', row.bot, ...cellsOf(row)]),
    ]);
  const groups = splitByGroup(standings);
  if (groups.length < 2) return [draw(standings)];
  const linked = groups.filter((rows) => rows.length > 1);
  const alone = groups.filter((rows) => rows.length === 1).flat();
  return [
    ...linked.flatMap((rows, index) => [`Group ${index + 1}`, draw(rows), '']),
    ...(alone.length > 0 ? ['No rated match yet', draw(alone, false), ''] : []),
    ...(linked.length > 1
      ? ['No matches link the groups, so only ratings of one group can be compared']
      : []),
  ];
}

function winningsCells({ winnings }: Standing): string[] {
  if (!winnings) return ['-', '-', '-'];
  const { mean, low, high, standard } = winnings;
  return [signed(mean, 2), interval(low, high, 2), signed(standard.mean)];
}

const firstsCell = ({ places }: Standing) =>
  places?.seats ? `${((100 * places.firsts) / places.seats).toFixed(1)}%` : '-';

function standingsTables({ standings, unrated }: Summary, seats: number): string[] {
  const units = standings.find(({ winnings }) => winnings)?.winnings;
  const anyGaveUp = standings.some(({ gaveUp }) => gaveUp);
  const figures = [
    ...(unrated ? [] : [...RATING_HEADS, AHEAD_HEAD]),
    ...(units ? [units.unit, '95% interval', units.standard.unit] : []),
    ...(seats > 2 ? ['First'] : []),
    ...['Wins', 'Draws', 'Losses'],
    ...(anyGaveUp ? [GAVE_UP_HEAD] : []),
  ];
  return rankedTables(
    unrated ? standings.map((standing) => ({ ...standing, group: 0 })) : standings,
    `${'r'.repeat(figures.length)}l`,
    [...figures, 'Faults'],
    (standing) => [
      ...(unrated ? [] : [...ratingCells(standing), describeAhead(standing)]),
      ...(units ? winningsCells(standing) : []),
      ...(seats > 2 ? [firstsCell(standing)] : []),
      ...[standing.wins, standing.draws, standing.losses],
      ...(anyGaveUp ? [standing.gaveUp ?? 0] : []),
      faultsOf(standing),
    ],
  );
}

function footnotes({ standings, unrated }: Summary, seats: number): string[] {
  const bySeed = seats > 2 || standings.some(({ winnings }) => winnings);
  const notes = unrated
    ? ['No Elo: such matches are rated only where each seed is played from every seat']
    : ratingNotes(
        standings,
        `${MIN_SAMPLES} different samples${bySeed ? ` or ${MIN_SEEDS} seeds` : ''}`,
      );
  notes.push(...describeScarcity(standings).map(asLine));
  if (standings.some(({ gaveUp }) => gaveUp)) notes.push(GAVE_UP_NOTE);
  if (seats > 2) notes.push(`${TABLE_NOTE}, by rank`);
  return notes;
}

/** Which bots kept to one side, and what became of the advantage that a side may have. */
function sideNotes({ spec, summary: { sides = [], sideAdvantage } }: Evaluation): string[] {
  const notes = sides.flatMap(({ seat, side }) => {
    const names = spec.entrants.filter(({ seats }) => seats?.[0] === seat).map(({ name }) => name);
    return names.length > 0 ? asLine(`Only as ${side}: ${names.join(', ')}`) : [];
  });
  if (sideAdvantage === undefined) return notes;
  if (sideAdvantage === null) return [...notes, UNKNOWN_ADVANTAGE_NOTE];
  const { elo, eloLow, eloHigh } = sideAdvantage;
  return [
    ...notes,
    `Playing as ${sides[0]?.side ?? ''} is worth ${signed(elo)} Elo (${interval(eloLow, eloHigh)}), which the ratings leave out`,
  ];
}

function sideTables({ sides }: Summary): string[] {
  if (!sides) return ['', 'These results were stored without their sides'];
  const all = sides.flatMap(({ standings }) => standings);
  const grouped = all.some(({ group = 0 }) => group > 0);
  const head = ['#', 'Bot', ...RATING_HEADS, AHEAD_HEAD, 'Wins', 'Draws', 'Losses'];
  const tables = sides.flatMap(({ side, standings }) => {
    const rows = standings.map((standing, index) => [
      ...[index + 1, standing.bot, ...ratingCells(standing), describeAhead(standing)],
      ...[standing.wins, standing.draws, standing.losses],
      ...(grouped ? [(standing.group ?? 0) + 1] : []),
    ]);
    return ['', `As ${side}`, table('rlr', [grouped ? [...head, 'Group'] : head, ...rows])];
  });
  return [
    ...tables,
    "Each bot is rated once for each side, with that side's advantage included",
    ...(grouped
      ? ['Only ratings of one group can be compared, as no matches link the groups']
      : []),
  ];
}

export function crossTable(standings: readonly Rated[], pairings: Summary['crossTable']): string[] {
  if (standings.length > MAX_CROSS_TABLE_BOTS)
    return [`With more than ${MAX_CROSS_TABLE_BOTS} bots, only --json has the cross-table.`];
  const meetingOf = meetingsIn(pairings);
  const cell = (bot: string, opponent: string) => {
    const meeting = meetingOf(bot, opponent);
    return meeting ? `${meeting.wins}-${meeting.draws}-${meeting.losses}` : '-';
  };
  const rows = standings.map(({ bot }, index) => [
    index + 1,
    bot,
    ...standings.map((opponent) => cell(bot, opponent.bot)),
  ]);
  return [
    'Wins-draws-losses of each row against each column',
    table('rlr', [['#', 'Bot', ...standings.map((_, index) => index + 1)], ...rows]),
  ];
}

/** Opens an evaluation's report. The dialect is there since Ludus may have chosen it. */
export function headingOf({ conditions, seats }: EvaluationSpec): string {
  const dialect = conditions.gameHash === undefined ? givenDialect(conditions.options) : null;
  return [
    conditions.game,
    ...(dialect === null ? [] : [`dialect ${dialect}`]),
    ...(seats > 2 ? [`${seats} seats`] : []),
  ].join(', ');
}

export function standingsLines(
  evaluation: Evaluation,
  flags: PlaceFlags & { bySide?: boolean },
): string[] {
  const { id, spec, status, played, reused, planned, summary } = evaluation;
  const { standings } = summary;
  const size =
    played === planned
      ? countedMatches(played)
      : `${count(summary.matches)} of ${count(planned)} matches (${status})`;
  const origin = spec.kind === 'list' ? 'a list' : describeSeeds(spec);
  const heading = `${headingOf(spec)}, ${origin}: ${size}${describeReused(reused)}, evaluation ${id}`;
  if (summary.matches === 0) return [heading];
  return [
    heading,
    '',
    ...standingsTables(summary, spec.seats),
    ...footnotes(summary, spec.seats),
    ...sideNotes(evaluation),
    ...(flags.bySide ? sideTables(summary) : []),
    '',
    ...crossTable(standings, summary.crossTable),
    ...faultLines(evaluation, flags),
    ...(summary.digest === null ? [] : ['', `digest ${summary.digest}`]),
  ];
}
