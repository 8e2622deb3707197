import {
  allPages,
  type CompareSpec,
  type LudusApi,
  type OpponentChange,
  type Regression,
} from '@ludus/contracts';
import {
  boundingLead,
  count,
  countedMatches,
  describeChange,
  describeElo,
  describeReused,
  describeScarcity,
  describeSeeds,
  describeVerdict,
  explainVerdict,
  percent,
  samplesOf,
  stoppedAtBound,
  type Compared,
} from '@ludus/format';
import { EXIT } from '../exit-status.ts';
import type { PlaceFlags } from '../flags.ts';
import { commandLine } from '../hints.ts';
import { asLine, print, printJson, table } from '../terminal.ts';
import { dialectDoubts, firstFaults, strayLines, timesGivenUp } from './faults.ts';
import { headingOf } from './heading.ts';
import { interval, signed } from './numbers.ts';
import { PROVISIONAL, countsRow, describeLead, testRows } from '../compare/figures.ts';

const SHOWN_PER_OPPONENT = 5;
const STATUS = { stronger: EXIT.done, 'not-stronger': EXIT.no, inconclusive: EXIT.undecided };

const namesIn = ({ entrants }: CompareSpec) => entrants.map(({ name }) => asLine(name));

function winningsRow({ spec, summary, comparison }: Compared): string[][] {
  const winnings = summary.standings.find(({ bot }) => bot === spec.entrants[0]?.name)?.winnings;
  if (!winnings || comparison.opponents) return [];
  return [
    [
      'Winnings',
      `${signed(winnings.mean, 2)} ${winnings.unit} (95%: ${interval(winnings.low, winnings.high, 2)})`,
    ],
  ];
}

function figureLines(compared: Compared): string[] {
  const { spec, comparison } = compared;
  const { counts, opponents, candidateScore, baselineScore } = comparison;
  if (counts.every((samples) => samples === 0)) return [];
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

function smallPrint({ comparison }: Compared): string[] {
  const { provisional, opponents = [], matches } = comparison;
  return [
    ...(matches > 0 && (provisional || opponents.some((each) => each.provisional))
      ? [PROVISIONAL]
      : []),
    ...describeScarcity(samplesOf(comparison)).map(asLine),
    ...(stoppedAtBound(comparison)
      ? ['The test stopped at a bound, so these estimates lean towards it']
      : []),
  ];
}

function regressionLines(
  { id, spec }: Compared,
  regressions: readonly Regression[],
  flags: PlaceFlags,
): string[] {
  const [candidate = '', baseline = ''] = namesIn(spec);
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

function documentOf(compared: Compared, regressions: readonly Regression[], flags: PlaceFlags) {
  const { id, game, spec, status, error, played, reused, summary, comparison } = compared;
  const { seed, seedRule, seats, test, maxMatches, conditions, entrants, rejected } = spec;
  return {
    evaluation: id,
    game,
    seed,
    seedRule,
    seats,
    candidate: entrants[0]?.name,
    baseline: entrants[1]?.name,
    rejected,
    ...comparison,
    ...(comparison.opponents && {
      regressions: regressions.map((each) => ({
        ...each,
        replay: commandLine(flags, 'replay', each.match),
      })),
    }),
    ...test,
    ...{ maxMatches, played, reused, status, error },
    digest: summary.digest,
    setAside: summary.setAside,
    standings: summary.standings,
    conditions,
    bots: entrants,
  };
}

/** Prints a comparison, and returns the exit status that its verdict stands for. */
export async function reportComparison(
  api: LudusApi,
  compared: Compared,
  flags: PlaceFlags,
  emitJson: (document: ReturnType<typeof documentOf>) => void = printJson,
): Promise<number> {
  const { id, spec, reused, summary, comparison } = compared;
  const regressions = [];
  if (comparison.opponents)
    for await (const page of allPages((query) => api.listRegressions(id, query)))
      regressions.push(...page);

  if (flags.json) emitJson(documentOf(compared, regressions, flags));
  else {
    const size =
      countedMatches(comparison.matches) + describeReused(Math.min(reused, comparison.matches));
    print(
      `${headingOf(spec)}, ${describeSeeds(spec)}: ${size}, evaluation ${id}`,
      '',
      ...[...describeVerdict(compared), ...explainVerdict(compared)].map(asLine),
      ...figureLines(compared),
      ...smallPrint(compared),
      ...timesGivenUp(summary.standings),
      ...(comparison.opponents ? regressionLines(compared, regressions, flags) : []),
      ...strayLines(summary.standings),
      ...firstFaults(summary.standings, flags),
      ...dialectDoubts(compared.spec, summary.standings),
    );
  }
  return STATUS[comparison.verdict];
}
