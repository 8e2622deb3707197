import {
  UNKNOWN_DIALECT,
  boundOf,
  finalOf,
  ranksOf,
  type Evaluation,
  type EvaluationSpec,
  type Fault,
  type Match,
  type SideStanding,
  type Standing,
  type Summary,
} from '@ludus/contracts';
import {
  AHEAD_HEAD,
  AHEAD_NOTE,
  FIRST_FAULTS_HEAD,
  GAVE_UP_HEAD,
  GAVE_UP_NOTE,
  STRAY_ADVICE,
  TABLE_NOTE,
  UNKNOWN_ADVANTAGE_NOTE,
  count,
  countedMatches,
  describeAhead,
  describeElo,
  describeInterval,
  describeListLine,
  describeReused,
  describeScarcity,
  describeSeats,
  describeTerms,
  describeSeeds,
  describeStrays,
  matchesPlayed,
  meetingsIn,
  percent,
  scoreNotes,
  splitByGroup,
  whyProvisional,
  type Results,
} from '@ludus/format';
import { WHY_NO_FAULT, asLine, commandLine, describeFault, table } from '@ludus/ludus/text';
import { givenDialect } from '@ludus/match';
import type { Advantage } from '@ludus/stats';
import { MIN_SAMPLES, MIN_SEEDS } from '@ludus/stats/few-samples';
import type { PlaceFlags } from '../flags.ts';
import { interval, signed } from '../terminal.ts';
import { ifOwned, ownerAlign } from './owners.ts';
import { faultsOf, moveTimeLines, scoreTable } from './scores.ts';

export function timesGivenUp(standings: readonly Standing[]): string[] {
  return standings.flatMap(({ bot, gaveUp }) =>
    gaveUp ? asLine(`${bot} gave up in ${countedMatches(gaveUp)}, ${WHY_NO_FAULT}`) : [],
  );
}

export const describeStray = (bot: string, turn: number) =>
  asLine(`${bot} wrote a line that was not asked for, before turn ${turn}. ${STRAY_ADVICE}`);

export function faultWithReplay(bot: string, fault: Fault & { match: string }, flags: PlaceFlags) {
  return [...describeFault(bot, fault), `  ${commandLine(flags, 'replay', fault.match, '--log')}`];
}

export function faultLines(standings: readonly Standing[], flags: PlaceFlags): string[] {
  const strays = describeStrays(standings).map(asLine);
  const faults = standings.flatMap(({ bot, firstFault }) =>
    firstFault ? faultWithReplay(bot, firstFault, flags) : [],
  );
  return [
    ...(strays.length > 0 ? ['', ...strays] : []),
    ...(faults.length > 0 ? ['', FIRST_FAULTS_HEAD, ...faults] : []),
  ];
}

/** Failing on its first turn is how a bot of another dialect looks. */
export function dialectDoubts({ spec: { entrants, seats }, summary }: Evaluation): string[] {
  const unknown = entrants.filter(({ dialect }) => dialect === UNKNOWN_DIALECT);
  return summary.standings
    .filter(({ firstFault }) => firstFault && firstFault.turn <= seats)
    .filter(({ bot }) => unknown.some(({ name }) => name === bot))
    .map(
      ({ bot }) =>
        `The files of ${asLine(bot)} do not show its dialect. If it is another, name it: --set dialect=NAME`,
    );
}

/** Follows a match's result. */
export function describeLine(match: Match): string {
  const line = describeListLine(match);
  return line === undefined ? '' : ` [${asLine(line)}]`;
}

/** More would not fit a terminal. The JSON has every pairing. */
export const MAX_CROSS_TABLE_BOTS = 16;

export const RATING_HEADS = ['Elo', '95% interval', AHEAD_HEAD];
export const RESULT_HEADS = ['Wins', 'Draws', 'Losses'];

export const resultCells = ({ wins, draws, losses }: Results) => [wins, draws, losses];

export function ratingCells(standing: SideStanding): string[] {
  const { elo, eloLow = 0, eloHigh = 0, provisional = false } = standing;
  if (elo === undefined || matchesPlayed(standing) === 0) return ['-', '-'];
  return [
    describeElo({ elo, provisional }, signed),
    describeInterval({ ...standing, eloLow, eloHigh }, signed),
  ];
}

/** Under `RATING_HEADS` and `RESULT_HEADS`. */
export const plainCells = (standing: SideStanding) => [
  ...ratingCells(standing),
  describeAhead(standing),
  ...resultCells(standing),
];

export const describeWorth = (side: string, { elo, eloLow, eloHigh }: Advantage) =>
  `${side} is worth ${signed(elo)} Elo (${interval(eloLow, eloHigh)}), which the ratings leave out`;

/** `tooFew` is what makes a rating provisional, as in "30 games". */
export function ratingNotes(standings: readonly SideStanding[], tooFew?: string): string[] {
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
export function rankedTables<Row extends SideStanding>(
  standings: readonly Row[],
  aligns: string,
  head: readonly string[],
  cellsOf: (standing: Row) => (string | number)[],
): string[] {
  const draw = (rows: readonly Row[], ranks = ranksOf(rows)) =>
    table(`rl${aligns}`, [
      ['#', 'Bot', ...head],
      ...rows.map((row) => [ranks.get(row.bot) ?? '-', row.bot, ...cellsOf(row)]),
    ]);
  const groups = splitByGroup(standings);
  if (groups.length < 2) return [draw(standings)];
  const linked = groups.filter((rows) => rows.length > 1);
  const alone = groups.filter((rows) => rows.length === 1).flat();
  return [
    ...linked.flatMap((rows, index) => [`Group ${index + 1}`, draw(rows), '']),
    ...(alone.length > 0 ? ['No rated match yet', draw(alone, new Map()), ''] : []),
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
  places?.seats ? percent(places.firsts / places.seats) : '-';

function standingsTables({ standings, unrated }: Summary, seats: number): string[] {
  const units = standings.find(({ winnings }) => winnings)?.winnings;
  const anyGaveUp = standings.some(({ gaveUp }) => gaveUp);
  const figures = [
    ...(unrated ? [] : RATING_HEADS),
    ...(units ? [units.unit, '95% interval', units.standard.unit] : []),
    ...(seats > 2 ? ['First'] : []),
    ...RESULT_HEADS,
    ...(anyGaveUp ? [GAVE_UP_HEAD] : []),
  ];
  return rankedTables(
    unrated ? standings.map((standing) => ({ ...standing, group: 0 })) : standings,
    `${ownerAlign(standings)}${'r'.repeat(figures.length)}l`,
    [...ifOwned(standings, 'Owner'), ...figures, 'Faults'],
    (standing) => [
      ...ifOwned(standings, standing.owner),
      ...(unrated ? [] : [...ratingCells(standing), describeAhead(standing)]),
      ...(units ? winningsCells(standing) : []),
      ...(seats > 2 ? [firstsCell(standing)] : []),
      ...resultCells(standing),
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
  return [...notes, describeWorth(`Playing as ${sides[0]?.side ?? ''}`, sideAdvantage)];
}

function sideTables({ sides }: Summary): string[] {
  if (!sides) return ['', 'These results were stored without their sides'];
  const all = sides.flatMap(({ standings }) => standings);
  const grouped = all.some(({ group = 0 }) => group > 0);
  const head = ['#', 'Bot', ...RATING_HEADS, ...RESULT_HEADS];
  const tables = sides.flatMap(({ side, standings }) => {
    const rows = standings.map((standing, index) => [
      ...[index + 1, standing.bot, ...plainCells(standing)],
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

export function crossTable(
  standings: readonly SideStanding[],
  pairings: Summary['crossTable'],
): string[] {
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
export function headingOf(spec: EvaluationSpec): string {
  const { conditions } = spec;
  const ladder = finalOf(spec);
  const dialect = conditions.gameHash === undefined ? givenDialect(conditions.options) : null;
  return [
    ladder && `The final of ${ladder}`,
    conditions.game,
    dialect !== null && `dialect ${dialect}`,
    describeSeats(spec),
    ...describeTerms(conditions, spec.entrants).map(asLine),
  ]
    .filter(Boolean)
    .join(', ');
}

function resultLines(evaluation: Evaluation, bySide = false): string[] {
  const { spec, summary } = evaluation;
  const { standings } = summary;
  if (spec.seats === 1)
    return [scoreTable(standings), ...scoreNotes(standings, spec.conditions.cases).map(asLine)];
  return [
    ...standingsTables(summary, spec.seats),
    ...footnotes(summary, spec.seats),
    ...sideNotes(evaluation),
    ...(bySide ? sideTables(summary) : []),
    '',
    ...crossTable(standings, summary.crossTable),
  ];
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
    ...resultLines(evaluation, flags.bySide),
    ...moveTimeLines(summary.moveTimes),
    ...faultLines(standings, flags),
    ...dialectDoubts(evaluation),
    ...(summary.digest === null ? [] : ['', `digest ${summary.digest}`]),
  ];
}
