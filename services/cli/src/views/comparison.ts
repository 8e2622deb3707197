import {
  isDeleted,
  tunedName,
  type CompareSpec,
  type Hypotheses,
  type OpponentChange,
  type ScoreComparison,
} from '@ludus/contracts';
import {
  CLOSING_HEAD,
  boundingLead,
  comparedOrigins,
  count,
  countedMatches,
  describeBound,
  describeChange,
  describeElo,
  describeGenerations,
  describeHypothesis,
  describeLos,
  describeReused,
  describeScarcity,
  describeSeeds,
  describeTuningFaults,
  describeVerdict,
  differenceFigures,
  differenceNotes,
  explainVerdict,
  hasSpread,
  inUnit,
  makeParameterLines,
  percent,
  samplesOf,
  stoppedAtBound,
  whyProvisional,
  type Compared,
} from '@ludus/format';
import type { ComparisonReport, TuningReport } from '@ludus/ludus';
import { asLine, commandLine, table } from '@ludus/ludus/text';
import type { Lead, TestResult } from '@ludus/stats';
import { perfectBoundOf } from '@ludus/stats/few-samples';
import type { PlaceFlags } from '../flags.ts';
import { fixed, interval, signed } from '../terminal.ts';
import {
  dialectDoubts,
  faultLines,
  faultWithReplay,
  headingOf,
  timesGivenUp,
} from './standings.ts';

const SHOWN_PER_OPPONENT = 5;

type Figures = Pick<Lead, 'elo' | 'eloLow' | 'eloHigh' | 'los' | 'nElo' | 'provisional'>;

const CELLS: Record<number, string> = {
  3: 'lost, drawn, won',
  5: 'pairs of 0, ½, 1, 1½ and 2 points',
};

export const PROVISIONAL = `? provisional: ${whyProvisional()}`;

/** A perfect score has no Elo, so it gets the bound that so many samples in a row put on it. */
export function describeLead(
  { elo, eloLow, eloHigh, provisional }: Figures,
  counts: readonly number[],
  perfectBound?: number,
): string {
  const sweep = elo > 0 ? 'a perfect score' : 'no points at all';
  const cause = perfectBoundOf(counts) === undefined ? 'a perfect or zero score' : sweep;
  if (perfectBound !== undefined)
    return `${describeBound(elo > 0 ? 'lower' : 'upper', perfectBound, signed)}? (95%), from ${cause}`;
  if (!hasSpread(counts)) return `${signed(elo, 1)}? (95%: -)`;
  return `${signed(elo, 1)}${provisional ? '?' : ''} (95%: ${interval(eloLow, eloHigh, 1)})`;
}

export function testRows(
  figures: Figures & Omit<TestResult, 'decision'>,
  counts: readonly number[],
  test: Hypotheses,
): string[][] {
  const { los, nElo } = figures;
  return [
    ['nElo', hasSpread(counts) ? signed(nElo, 1) : '-'],
    ['LOS', hasSpread(counts) ? describeLos(los) : '-'],
    llrRow(figures, test, (elo) => inUnit(elo, test)),
  ];
}

function llrRow(
  { llr, lowerBound, upperBound }: Omit<TestResult, 'decision'>,
  { elo0, elo1 }: Hypotheses,
  describe: (elo: number) => string,
): string[] {
  const low = `${lowerBound.toFixed(2)} for ${describe(elo0)}`;
  const high = `${upperBound.toFixed(2)} for ${describe(elo1)}`;
  return ['LLR', `${fixed(llr, 2)}, with bounds ${low} and ${high}`];
}

export function countsRow(counts: readonly number[]): string[][] {
  const cells = CELLS[counts.length];
  return cells ? [['Counts', `${counts.join(' ')} (${cells})`]] : [];
}

function winningsRow({ spec, summary, comparison }: Compared): string[][] {
  const winnings = summary.standings.find(({ bot }) => bot === spec.entrants[0]?.name)?.winnings;
  if (!winnings || comparison.opponents) return [];
  const { mean, unit, low, high } = winnings;
  return [['Winnings', `${signed(mean, 2)} ${unit} (95%: ${interval(low, high, 2)})`]];
}

function differenceLines(spec: CompareSpec, comparison: ScoreComparison): string[] {
  const llr = llrRow(comparison, spec.test, (elo) => describeHypothesis(elo, spec));
  const rows = differenceFigures(spec, comparison).map(({ label, value, note }) => [
    label,
    `${value} (${note})`,
  ]);
  return ['', table('l', [...rows, llr])];
}

function figureLines(compared: Compared): string[] {
  const { spec, comparison } = compared;
  if (comparison.counts.every((samples) => samples === 0)) return [];
  if (comparison.measure) return differenceLines(spec, comparison);
  const { counts, opponents, candidateScore, baselineScore } = comparison;
  const rows = [
    ['Elo', describeLead(comparison, counts, boundingLead(comparison))],
    ['Score', `${percent(candidateScore)} to ${percent(baselineScore)}`],
    ...winningsRow(compared),
    ...testRows(comparison, counts, spec.test),
    ...(opponents ? [] : countsRow(counts)),
  ];
  return ['', table('l', rows), ...(opponents ? opponentLines(spec, opponents) : [])];
}

function opponentLines(spec: CompareSpec, opponents: readonly OpponentChange[]): string[] {
  const [candidate = '', baseline = ''] = spec.entrants.map(({ name }) => name);
  const rows = opponents.map((each) => [
    each.opponent,
    percent(each.candidateScore),
    percent(each.baselineScore),
    describeElo(each, signed),
    describeChange(each, signed),
    each.change,
  ]);
  return [
    '',
    table('lrrrrl', [['Against', candidate, baseline, 'Elo', 'Interval', 'Change'], ...rows]),
    opponents.length > 1
      ? `The ${opponents.length} intervals are widened to hold all at once 95% of the time`
      : 'The interval is of 95%',
  ];
}

function originLines(spec: CompareSpec): string[] {
  const rows = comparedOrigins(spec).map(({ name, text }) => [name, text]);
  return rows.length > 0 ? ['', table('l', rows)] : [];
}

function smallPrint({ spec, comparison }: Compared): string[] {
  const { provisional, opponents = [], matches } = comparison;
  const isProvisional = matches > 0 && (provisional || opponents.some((each) => each.provisional));
  return [
    ...(comparison.measure
      ? differenceNotes(spec, comparison)
      : [
          ...(isProvisional ? [PROVISIONAL] : []),
          ...describeScarcity(samplesOf(comparison)).map(asLine),
        ]),
    ...(stoppedAtBound(comparison)
      ? ['The test stopped at a bound, so these estimates lean towards it']
      : []),
  ];
}

function regressionLines({ id, spec, regressions }: ComparisonReport, flags: PlaceFlags): string[] {
  const [candidate = '', baseline = ''] = spec.entrants.map(({ name }) => asLine(name));
  if (regressions.length === 0) return ['', `${candidate} lost no match that ${baseline} won`];
  const rows = spec.entrants.slice(2).flatMap(({ name }) =>
    regressions
      .filter(({ opponent }) => opponent === name)
      .slice(0, SHOWN_PER_OPPONENT)
      .map(({ seed, seat, match }) => [
        name,
        String(seed ?? '-'),
        seat,
        commandLine(flags, 'replay', match),
      ]),
  );
  const more = regressions.length - rows.length;
  return [
    '',
    `${baseline} won and ${candidate} lost ${countedMatches(regressions.length)}`,
    table('lrrl', [['Against', 'Seed', 'Seat', 'Replay'], ...rows]),
    ...(more > 0
      ? [`For the other ${count(more)}: ${commandLine(flags, 'evaluations', 'show', id, '--json')}`]
      : []),
  ];
}

export function comparisonLines(report: ComparisonReport, flags: PlaceFlags): string[] {
  const { id, spec, reused, summary, comparison } = report;
  const size =
    countedMatches(comparison.matches) + describeReused(Math.min(reused, comparison.matches));
  return [
    `${headingOf(spec)}, ${describeSeeds(spec)}: ${size}, evaluation ${id}`,
    '',
    ...[...describeVerdict(report), ...explainVerdict(report)].map(asLine),
    ...originLines(spec),
    ...figureLines(report),
    ...smallPrint(report),
    ...timesGivenUp(summary.standings),
    ...(comparison.opponents ? regressionLines(report, flags) : []),
    ...faultLines(summary.standings, flags),
    ...dialectDoubts(report),
  ];
}

export function tuningLines(report: TuningReport, flags: PlaceFlags): string[] {
  const { id, spec, played, reused, tuning, closing } = report;
  const { generations, firstFault } = tuning;
  const name = tunedName(spec);
  const done = generations === spec.generations;
  const size = countedMatches(played) + describeReused(reused);
  return [
    `${headingOf(spec)}, ${describeSeeds(spec)}: ${size} in ${describeGenerations(spec, tuning)}, evaluation ${id}`,
    '',
    ...(spec.parameters.length === 0
      ? [
          `The values of ${asLine(name)} ${spec.entrants.slice(0, 1).some(isDeleted) ? 'were erased with it' : 'are for its owner and admins'}`,
        ]
      : [
          done
            ? `Tuned values, for the bot.yaml of ${asLine(name)}`
            : `The values of ${asLine(name)} so far, which have not been tested`,
          '',
          ...makeParameterLines(spec, tuning),
        ]),
    ...(firstFault
      ? ['', describeTuningFaults(tuning), ...faultWithReplay(name, firstFault, flags)]
      : []),
    ...(closing ? ['', CLOSING_HEAD, ...comparisonLines(closing, flags)] : []),
  ];
}
