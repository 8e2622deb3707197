// An evaluation as the app and the self-contained report both show it. It fetches nothing.

import './evaluations.css';
import {
  asCompared,
  describeSeeds,
  type Evaluation,
  type Page as Paged,
  type Regression,
  type Verdict,
} from '@ludus/contracts';
import type { ReactNode } from 'react';
import { paths } from '../app/paths.ts';
import { count, counted, toMoment, visible } from '../ui/format.ts';
import { Notice } from '../ui/marks.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { ComparisonCards } from './comparison.tsx';
import { CrossTable } from './cross-table.tsx';
import { EloChart } from './elo-chart.tsx';
import { JudgingCard } from './judging.tsx';
import { SetAsideNotice } from './set-aside.tsx';
import { FirstFaults, StandingsTable } from './standings.tsx';
import { StatusBadge, kindName, titleOf } from './status.tsx';
import { TuningCards } from './tuning.tsx';

export interface Report {
  readonly evaluation: Evaluation;
  readonly verdicts?: readonly Verdict[];
  readonly regressions?: Paged<Regression> | undefined;
}

function Progress({ evaluation: { played, planned, status, test } }: Report) {
  if (test || played === planned || status === 'rejected') return null;
  return (
    <div className="progress">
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
  const rated = !summary.unrated && spec.kind !== 'compare' && spec.kind !== 'judge';
  return (
    <>
      <Card title={rated ? 'Standings' : 'Results'}>
        <StandingsTable id={id} standings={summary.standings} rated={rated} />
      </Card>
      {rated && (
        <div className={summary.standings.length <= 6 ? 'columns' : 'stack'}>
          <Card title="Elo, with 95% intervals">
            <EloChart standings={summary.standings} />
          </Card>
          <CrossTable id={id} summary={summary} />
        </div>
      )}
      <FirstFaults standings={summary.standings} />
    </>
  );
}

function Conditions({ evaluation: { spec, summary, createdAt, id } }: Report) {
  const { options, limits, onIllegal, rulesVersion } = spec.conditions;
  const rows = {
    Evaluation: `${id}, started ${toMoment(createdAt)}`,
    Bots: spec.entrants.map(({ bot }) => bot).join(', '),
    Rules: `version ${rulesVersion}; ${onIllegal} on an illegal move`,
    Options:
      Object.entries(options)
        .map(([name, value]) => `${name} = ${String(value ?? 'none').slice(0, 40)}`)
        .join(', ') || 'none',
    Limits: `${count(limits.moveMs)} ms a move, ${count(limits.memoryMb)} MB`,
    ...(summary.digest !== null && { Digest: summary.digest }),
  };
  return (
    <details className="card conditions">
      <summary>Conditions</summary>
      <dl>
        {Object.entries(rows).map(([term, text]) => (
          <div key={term}>
            <dt>{term}</dt>
            <dd>{visible(text)}</dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

export function EvaluationView({
  actions,
  children,
  ...report
}: Report & { actions?: ReactNode; children?: ReactNode }) {
  const { evaluation, verdicts = [], regressions } = report;
  const { id, game, spec, played, reused, error, summary } = evaluation;
  const compared = asCompared(evaluation);
  const facts = [
    kindName(spec.kind),
    game,
    spec.seats > 2 && `${spec.seats} seats`,
    spec.kind !== 'list' && describeSeeds(spec),
    counted(played, 'match', 'matches') + (reused > 0 ? ` (${count(reused)} reused)` : ''),
  ];
  return (
    <Page
      title={
        visible(
          titleOf(
            spec.kind,
            spec.entrants.map(({ name }) => name),
          ),
        ) || id
      }
      crumbs={actions ? [{ label: 'Evaluations', to: paths.evaluations }] : undefined}
      subtitle={
        <>
          <StatusBadge progress={evaluation} />
          {facts.filter(Boolean).join(' · ')}
        </>
      }
      actions={actions}
    >
      {children}
      {error !== null && <Notice tone="bad">It stopped because {visible(error)}</Notice>}
      {summary.setAside && <SetAsideNotice entries={summary.setAside} />}
      <Progress {...report} />
      {compared && <ComparisonCards compared={compared} regressions={regressions} />}
      {spec.kind === 'judge' && <JudgingCard id={id} spec={spec} verdicts={verdicts} />}
      {spec.kind === 'tune' && summary.tuning ? (
        <TuningCards spec={spec} tuning={summary.tuning} />
      ) : (
        <Ratings {...report} />
      )}
      <Conditions {...report} />
    </Page>
  );
}
