// Standings, a verdict or tuned values as a spreadsheet. Figures are plain numbers, and one that means nothing is empty.

import {
  boundOf,
  isCurrentBot,
  ranksOf,
  type Evaluation,
  type Ladder,
  type Standing,
  type TuneSpec,
  type Tuning,
} from '@ludus/contracts';
import { FAULT_KINDS } from '@ludus/match';
import { makeCsv } from './csv.ts';
import { boundingLead, matchesPlayed } from './ratings.ts';
import { hasSpread, type Compared } from './verdicts.ts';

type Cell = string | number | boolean | null | undefined;
type Cells = Record<string, Cell>;

const round = (value: number | null | undefined, places: number) =>
  typeof value === 'number' ? Number(value.toFixed(places)) : undefined;

function tabulate(heads: readonly string[], rows: readonly Cells[]): string {
  const plain = (cell: Cell) => (typeof cell === 'boolean' ? String(cell) : (cell ?? undefined));
  return makeCsv([[...heads], ...rows.map((row) => heads.map((head) => plain(row[head])))]);
}

function ratingCells(standing: Standing): Cells {
  if (matchesPlayed(standing) === 0) return {};
  const bound = boundOf(standing);
  return {
    elo: round(standing.elo, 1),
    low: bound === 'upper' ? undefined : round(standing.eloLow, 1),
    high: bound === 'lower' ? undefined : round(standing.eloHigh, 1),
  };
}

function figuresOf(standing: Standing): Cells {
  const { wins, draws, losses, faults, provisional, aheadOf, group, score, winnings } = standing;
  return {
    wins,
    draws,
    losses,
    provisional,
    ...faults,
    ...(score ?? ratingCells(standing)),
    group: group + 1,
    over_next: round(aheadOf?.los, 4),
    winnings: round(winnings?.standard.mean, 1),
    winnings_low: round(winnings?.standard.low, 1),
    winnings_high: round(winnings?.standard.high, 1),
  };
}

/** A column that only some games or readers have is left out where it would be empty. */
function headsOf(rows: readonly Cells[], { isForOne = false, isRated = true }): string[] {
  const ifAny = (head: string, ...more: string[]) =>
    rows.some((row) => row[head] !== undefined) ? [head, ...more] : [];
  const certainty = ['low', 'high', 'provisional', 'over_next'];
  const groups = new Set(rows.flatMap(({ group }) => group ?? [])).size > 1 ? ['group'] : [];
  const figures = isForOne
    ? ['relative', 'mean', ...certainty, 'matches']
    : [
        ...(isRated ? [...groups, 'elo', ...certainty] : []),
        ...ifAny('winnings', 'winnings_low', 'winnings_high'),
        ...['wins', 'draws', 'losses'],
      ];
  const rank = isForOne || isRated ? ['rank'] : [];
  return [...rank, 'bot', ...ifAny('owner'), ...figures, ...FAULT_KINDS, ...ifAny('membership')];
}

export function standingsCsv({ spec, summary }: Pick<Evaluation, 'spec' | 'summary'>): string {
  const { standings, unrated } = summary;
  const ranks = ranksOf(standings.filter((standing) => standing.score ?? matchesPlayed(standing)));
  const rows = standings.map((standing) => {
    const { bot, owner } = standing;
    return { ...figuresOf(standing), rank: ranks.get(bot), bot, owner };
  });
  return tabulate(headsOf(rows, { isForOne: spec.seats === 1, isRated: !unrated }), rows);
}

/** With `all`, also the versions that have left. */
export function ladderCsv({ bots, seats }: Ladder, all = false): string {
  const rows = bots
    .filter((bot) => all || isCurrentBot(bot, bots))
    .map(({ rank, bot, owner, membership, standing }) => ({
      ...(standing && figuresOf(standing)),
      // That of a bot without a place is not of the same seeds.
      ...(rank === null && { relative: undefined }),
      rank,
      bot,
      owner,
      membership,
    }));
  return tabulate(headsOf(rows, { isForOne: seats === 1 }), rows);
}

function leadCells({ comparison }: Compared): Cells {
  if (comparison.measure) {
    const { mean, low, high } = comparison.relativeDifference;
    return { relative_difference: mean, low, high };
  }
  const { elo, eloLow, eloHigh, counts, opponents } = comparison;
  const isKnown = boundingLead(comparison) === undefined && comparison.matches > 0;
  const hasInterval = isKnown && (opponents !== undefined || hasSpread(counts));
  return {
    elo: isKnown ? round(elo, 1) : undefined,
    low: hasInterval ? round(eloLow, 1) : undefined,
    high: hasInterval ? round(eloHigh, 1) : undefined,
  };
}

/** One row, so that those of many comparisons can be put under one header. */
export function comparisonCsv(compared: Compared): string {
  const { spec, summary, comparison } = compared;
  const { verdict, matches, llr, provisional } = comparison;
  const [candidate, baseline] = spec.entrants.map(({ name }) => name);
  const owner = summary.standings.find(({ bot }) => bot === candidate)?.owner;
  const row = {
    candidate,
    ...(owner !== undefined && { owner }),
    baseline,
    verdict,
    matches,
    ...leadCells(compared),
    provisional,
    llr: round(llr, 2),
  };
  return tabulate(Object.keys(row), [row]);
}

/** The values mean something only with the `verdict` of the comparison that ends the tuning. */
export function tuningCsv({ parameters }: TuneSpec, { values }: Tuning, verdict: string): string {
  const rows = parameters.map(({ name, value, min, max }) => ({
    parameter: name,
    start: value,
    tuned: values[name] ?? value,
    min,
    max,
    verdict,
  }));
  return tabulate(['parameter', 'start', 'tuned', 'min', 'max', 'verdict'], rows);
}
