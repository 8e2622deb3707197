// An evaluation as the app and the self-contained report both show it. It fetches nothing.

import {
  describePlace,
  type Conditions,
  type Evaluation,
  type Page as Paged,
  type Regression,
  type SetAside,
  type Verdict,
} from '@ludus/contracts';
import {
  asCompared,
  count,
  counted,
  countedMatches,
  describeReused,
  describeSeats,
  describeTerms,
  describeSeeds,
} from '@ludus/format';
import { excerpt } from '@ludus/match';
import type { ReactNode } from 'react';
import { paths } from '../app/paths.ts';
import { Card, Facts, Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { Notice, Owner, toMoment, visible } from '../ui/text.tsx';
import { ComparisonCards } from './comparison.tsx';
import './evaluations.css';
import { JudgingCard } from './judging.tsx';
import { KINDS, evaluationTitle } from './kinds.ts';
import { StatusBadge } from './listing.tsx';
import { MoveTimesCard } from './move-times.tsx';
import { CrossTable, RatingCharts } from './rating-charts.tsx';
import { FirstFaults, ScoreTable, StandingsTable } from './standings.tsx';
import { ClosingHead, TuningCards } from './tuning.tsx';

export interface Report {
  readonly evaluation: Evaluation;
  /** The comparison that a tuning ends with, once it has begun. */
  readonly closing?: Evaluation | undefined;
  readonly verdicts?: readonly Verdict[];
  readonly regressions?: Paged<Regression> | undefined;
}

function SetAsideNotice({ entries }: { entries: readonly SetAside[] }) {
  const { length } = entries.flatMap(({ matches }) => matches);
  return (
    <Notice tone="warn">
      {counted(length, 'match was', 'matches were')} set aside, and no figure includes{' '}
      {length === 1 ? 'it' : 'them'}. Resume to try again.
      <ul>
        {entries.map((entry) => (
          <li key={`${entry.pairing} ${entry.sample}`}>
            {entry.bots.map(visible).join(' v ')}, {describePlace(entry)}: {visible(entry.reason)}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

function Progress({ evaluation: { played, planned, status, test } }: Report) {
  if (test || played === planned || status === 'rejected') return null;
  return (
    <div className="line progress">
      <progress value={played} max={planned} aria-label="Matches played" />
      <span className="note">
        {count(played)} of {count(planned)} matches
      </span>
    </div>
  );
}

function Ratings({ evaluation }: Report) {
  const { id, spec, summary, status } = evaluation;
  if (summary.matches === 0) {
    return (
      spec.kind !== 'compare' &&
      status === 'running' && (
        <Card>
          <Empty title="No results yet">The bots are built and checked first.</Empty>
        </Card>
      )
    );
  }
  // A judging against a score has none.
  if (summary.standings.length === 0) return null;
  const rated = !summary.unrated && KINDS[spec.kind].isRated;
  return (
    <>
      {spec.seats === 1 ? (
        <Card title="Standings">
          <ScoreTable id={id} standings={summary.standings} cases={spec.conditions.cases} />
        </Card>
      ) : (
        <Card title={rated ? 'Standings' : 'Results'}>
          <StandingsTable id={id} standings={summary.standings} rated={rated} />
        </Card>
      )}
      {rated && (
        <RatingCharts standings={summary.standings}>
          <CrossTable id={id} summary={summary} />
        </RatingCharts>
      )}
      <MoveTimesCard rows={summary.moveTimes} />
      <FirstFaults standings={summary.standings} />
    </>
  );
}

function describeOptions(options: Conditions['options']): string {
  const settings = Object.entries(options).map(([name, value]) => {
    const text = String(value ?? 'none');
    return text.includes('\n') ? `${name} from a file` : `${name} = ${excerpt(text, 40)}`;
  });
  return settings.join(', ') || 'none';
}

export const conditionFacts = ({ rulesVersion, onIllegal, options, limits, pace }: Conditions) => ({
  Rules: `version ${rulesVersion}; ${onIllegal} on an illegal move`,
  Options: describeOptions(options),
  Limits: `${pace?.tc ? 'its clock' : `${count(limits.moveMs)} ms a move`}, ${count(limits.memoryMb)} MB`,
});

/** A line for each set of options. */
function optionsOf(spec: Evaluation['spec']): string {
  if (KINDS[spec.kind].variesByMatch) return 'each match has its own';
  if (spec.kind !== 'judge' || spec.sets.length === 1)
    return describeOptions(spec.conditions.options);
  return spec.sets.map(({ label, options }) => `${label}: ${describeOptions(options)}`).join('\n');
}

function ConditionsCard({ evaluation: { spec, summary, createdAt, id } }: Report) {
  const facts = {
    Evaluation: `${id}, started ${toMoment(createdAt)}`,
    Bots: spec.entrants.map(({ bot }) => bot).join(', '),
    ...conditionFacts(spec.conditions),
    Options: optionsOf(spec),
    Digest: summary.digest,
  };
  return (
    <details className="card conditions">
      <summary>Conditions</summary>
      <Facts facts={facts} />
    </details>
  );
}

export function EvaluationView({
  actions,
  children,
  more,
  ...report
}: Report & { actions?: ReactNode; children?: ReactNode; more?: ReactNode }) {
  const { evaluation, closing, verdicts = [], regressions } = report;
  const { id, game, spec, played, reused, summary } = evaluation;
  const latest = closing ?? evaluation;
  const { error } = latest;
  const { setAside } = latest.summary;
  const compared = asCompared(latest);
  const facts = [
    KINDS[spec.kind].name,
    game,
    describeSeats(spec),
    ...describeTerms(spec.conditions, spec.entrants).map(visible),
    !KINDS[spec.kind].variesByMatch && describeSeeds(spec),
    countedMatches(played) + describeReused(reused),
  ];
  return (
    <Page
      title={evaluationTitle(evaluation)}
      crumbs={actions ? [{ label: 'Evaluations', to: paths.evaluations }] : undefined}
      subtitle={
        <>
          <StatusBadge {...latest} />
          {facts.filter(Boolean).join(' · ')}
          <Owner name={evaluation.owner} />
        </>
      }
      actions={actions}
    >
      {children}
      {error !== null && <Notice tone="bad">It stopped because {visible(error)}</Notice>}
      {setAside && <SetAsideNotice entries={setAside} />}
      <Progress {...report} />
      {spec.kind === 'tune' && summary.tuning && (
        <TuningCards spec={spec} tuning={summary.tuning} />
      )}
      {summary.tuning?.comparison && <ClosingHead id={closing?.id} />}
      {compared && <ComparisonCards compared={compared} regressions={regressions} />}
      {spec.kind === 'judge' && <JudgingCard id={id} spec={spec} verdicts={verdicts} />}
      {!latest.summary.tuning && <Ratings evaluation={latest} />}
      {more}
      <ConditionsCard {...report} />
    </Page>
  );
}
