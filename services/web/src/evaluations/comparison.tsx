import type { EloComparison, OpponentChange, Page, Regression } from '@ludus/contracts';
import {
  boundingLead,
  comparedOrigins,
  count,
  describeBound,
  describeChange,
  describeElo,
  describeHypothesis,
  describeLos,
  describeScarcity,
  describeVerdict,
  differenceFigures,
  differenceNotes,
  explainVerdict,
  hasSpread,
  percent,
  samplesOf,
  stoppedAtBound,
  type Compared,
} from '@ludus/format';
import { dot, lineY, ruleY, text } from '@observablehq/plot';
import { useCallback, useState } from 'react';
import { paths } from '../app/paths.ts';
import { Chart } from '../ui/chart.tsx';
import { Card, Facts, Link, Stats } from '../ui/page.tsx';
import { Table, numberColumn } from '../ui/table.tsx';
import { Badge, Name, Notes, interval, signed, visible } from '../ui/text.tsx';
import { PROVISIONAL } from './standings.tsx';

const FIRST_REGRESSIONS = 10;
const TONES = {
  stronger: 'good',
  'not-stronger': 'bad',
  inconclusive: 'plain',
  better: 'good',
  worse: 'bad',
  unclear: 'plain',
} as const;

function LlrChart({ compared: { comparison, spec } }: { compared: Compared }) {
  const options = useCallback(
    (width: number) => {
      const { trace, matches, llr, lowerBound, upperBound } = comparison;
      const now = [matches, llr];
      const bound = (y: number, colour: string, label: string, dy: number) => [
        ruleY([y], { stroke: colour, strokeDasharray: '5 4' }),
        text([y], {
          y: (value: number) => value,
          text: () => label,
          frameAnchor: 'left',
          dx: 4,
          dy,
          fill: colour,
          fontWeight: 550,
        }),
      ];
      return {
        height: 240,
        marginTop: 24,
        marginLeft: 46,
        marginBottom: 38,
        x: {
          label: 'Matches',
          labelArrow: false,
          domain: [0, Math.max(matches, 10)],
          ticks: Math.floor(width / 110),
          tickSize: 0,
        },
        y: {
          label: null,
          ticks: [lowerBound, 0, upperBound],
          tickSize: 0,
          tickFormat: (y: number) => signed(y, y && 2),
          insetBottom: 20,
        },
        marks: [
          ruleY([0], { stroke: 'var(--line)' }),
          bound(
            upperBound,
            'var(--good)',
            `Stronger: a lead of ${describeHypothesis(spec.test.elo1, spec)} fits`,
            -11,
          ),
          bound(
            lowerBound,
            'var(--bad)',
            `Not stronger: a lead of ${describeHypothesis(spec.test.elo0, spec)} fits`,
            11,
          ),
          lineY([[0, 0], ...trace, now], {
            x: '0',
            y: '1',
            stroke: 'var(--accent)',
            strokeWidth: 2,
          }),
          dot([now], { r: 4.5, fill: 'var(--accent)' }),
        ],
      };
    },
    [comparison, spec],
  );
  return (
    <Chart label={`The log-likelihood ratio is ${signed(comparison.llr, 2)}`} options={options} />
  );
}

function eloFigures(comparison: EloComparison) {
  const { elo, eloLow, eloHigh, provisional, counts } = comparison;
  const bound = boundingLead(comparison);
  const lead =
    bound === undefined
      ? {
          value: signed(elo),
          note: hasSpread(counts) ? `95%: ${interval(eloLow, eloHigh)}` : 'no interval yet',
        }
      : {
          value: describeBound(elo > 0 ? 'lower' : 'upper', bound, signed),
          note: 'a bound, at 95%',
        };
  return [
    { label: 'Elo', ...lead, value: lead.value + (provisional ? '?' : '') },
    {
      label: 'Score',
      value: percent(comparison.candidateScore),
      note: `baseline ${percent(comparison.baselineScore)}`,
    },
    {
      label: 'Likelihood of superiority',
      value: hasSpread(counts) ? describeLos(comparison.los) : '–',
    },
  ];
}

function VerdictCard({ compared }: { compared: Compared }) {
  const { spec, comparison, test = comparison, status } = compared;
  const { verdict, provisional, counts, matches } = comparison;
  const [finding, certainty] = describeVerdict(compared).map(visible);
  const origins = comparedOrigins(spec).map(({ role, text }) => [role, text] as const);
  const known = counts.some(Boolean);
  const figures = comparison.measure
    ? differenceFigures(spec, comparison).map((each) => ({ ...each, note: visible(each.note) }))
    : eloFigures(comparison);
  const notes = [
    ...(comparison.measure
      ? differenceNotes(spec, comparison)
      : [known && provisional && PROVISIONAL, ...describeScarcity(samplesOf(comparison))]),
    stoppedAtBound(comparison) && 'The test stopped at a bound, so the estimates lean towards it',
    status === 'finished' &&
      compared.played > matches &&
      `Another ${count(compared.played - matches)} matches finished after that, and enter no figure`,
  ];
  return (
    <section className="card verdict" data-tone={TONES[verdict]} aria-label="Verdict">
      <div>
        <h2 aria-live="polite">
          {status === 'running' && verdict === 'inconclusive' ? 'Playing until it knows…' : finding}
        </h2>
        <p className="muted">{[certainty, ...explainVerdict(compared).map(visible)].join(' ')}</p>
      </div>
      {origins.length > 0 && <Facts facts={Object.fromEntries(origins)} />}
      {known && (
        <Stats
          items={[
            ...figures,
            {
              label: 'Log-likelihood ratio',
              value: signed(test.llr, 2),
              note: `bounds ${interval(test.lowerBound, test.upperBound, 2)}`,
            },
          ]}
        />
      )}
      <LlrChart compared={compared} />
      <Notes notes={notes} />
    </section>
  );
}

function OpponentsCard({ id, spec, comparison: { opponents = [] } }: Compared) {
  const scoreColumn = (entrant: number, key: 'candidateScore' | 'baselineScore') => {
    const bot = spec.entrants[entrant]?.name;
    return numberColumn(entrant === 0 ? 'Candidate' : 'Baseline', (row: OpponentChange) => (
      <Link to={paths.matches(id, { bot, opponent: row.opponent })}>{percent(row[key])}</Link>
    ));
  };
  return (
    <Card title="Against each opponent">
      <Table<OpponentChange>
        label="Change against each opponent"
        rows={opponents}
        keyOf={({ opponent }) => opponent}
        columns={[
          { head: 'Opponent', className: 'lead', cell: ({ opponent }) => <Name>{opponent}</Name> },
          scoreColumn(0, 'candidateScore'),
          scoreColumn(1, 'baselineScore'),
          numberColumn('Elo', (row) => describeElo(row, signed)),
          numberColumn('Interval', (row) => describeChange(row, signed), 'muted'),
          numberColumn('Change', ({ change }) => <Badge tone={TONES[change]}>{change}</Badge>),
        ]}
      />
      <p className="note">The intervals are widened to hold all at once 95% of the time.</p>
    </Card>
  );
}

const matchLink = (result: string, id: string) => (
  <Link to={paths.match(id)}>
    {result}
    <span className="wide-only"> {id}</span>
  </Link>
);

function RegressionsCard({ regressions: { items, next } }: { regressions: Page<Regression> }) {
  const [all, setAll] = useState(false);
  return (
    <Card title="The baseline won, and the candidate lost">
      {items.length === 0 ? (
        <p className="muted">There is no such match.</p>
      ) : (
        <Table
          label="Regressions"
          rows={all ? items : items.slice(0, FIRST_REGRESSIONS)}
          keyOf={({ match }) => match}
          columns={[
            { head: 'Opponent', cell: ({ opponent }) => <Name>{opponent}</Name> },
            { head: 'Seed', className: 'muted', cell: ({ seed }) => seed ?? '–' },
            { head: 'Seat', cell: ({ seat }) => seat },
            { head: 'Candidate', cell: ({ match }) => matchLink('lost', match) },
            { head: 'Baseline', cell: ({ baselineMatch }) => matchLink('won', baselineMatch) },
          ]}
        />
      )}
      {!all && items.length > FIRST_REGRESSIONS && (
        <button className="button" onClick={() => setAll(true)}>
          Show {next ? 'the first' : 'all'} {count(items.length)}
        </button>
      )}
    </Card>
  );
}

export function ComparisonCards({
  compared,
  regressions,
}: {
  compared: Compared;
  regressions?: Page<Regression> | undefined;
}) {
  const { opponents, matches } = compared.comparison;
  if (compared.status === 'rejected') return null;
  return (
    <>
      <VerdictCard compared={compared} />
      {opponents && matches > 0 && <OpponentsCard {...compared} />}
      {regressions && <RegressionsCard regressions={regressions} />}
    </>
  );
}
