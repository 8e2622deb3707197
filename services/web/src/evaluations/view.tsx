// An evaluation as the app and the self-contained report both show it. It fetches nothing.

import {
  describePlace,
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
  describeSeeds,
} from '@ludus/format';
import { excerpt } from '@ludus/match';
import type { ReactNode } from 'react';
import { paths } from '../app/paths.ts';
import { Card, Page } from '../ui/page.tsx';
import { Empty } from '../ui/states.tsx';
import { Notice, Owner, toMoment, visible } from '../ui/text.tsx';
import { ComparisonCards } from './comparison.tsx';
import './evaluations.css';
import { JudgingCard } from './judging.tsx';
import { StatusBadge, kindName, titleOf } from './listing.tsx';
import { CrossTable, EloChart } from './rating-charts.tsx';
import { FirstFaults, StandingsTable } from './standings.tsx';
import { ClosingHead, TuningCards } from './tuning.tsx';

export interface Report {
  readonly evaluation: Evaluation;
  /** The comparison that a tuning ends with, once it has begun. */
  readonly closing?: Evaluation | undefined;
  /** For an admin: the members behind its bots. A report has none. */
  readonly owners?: ReadonlyMap<string, string | undefined> | undefined;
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

function Ratings({ evaluation, owners }: Report) {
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
        <StandingsTable id={id} standings={summary.standings} rated={rated} owners={owners} />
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

function describeOptions(options: Evaluation['spec']['conditions']['options']): string {
  const settings = Object.entries(options).map(([name, value]) => {
    const text = String(value ?? 'none');
    return text.includes('\n') ? `${name} from a file` : `${name} = ${excerpt(text, 40)}`;
  });
  return settings.join(', ') || 'none';
}

/** A line for each set of options. */
function optionsOf(spec: Evaluation['spec']): string {
  if (spec.kind === 'list') return 'each match has its own';
  if (spec.kind !== 'judge' || spec.sets.length === 1)
    return describeOptions(spec.conditions.options);
  return spec.sets.map(({ label, options }) => `${label}: ${describeOptions(options)}`).join('\n');
}

function Conditions({ evaluation: { spec, summary, createdAt, id } }: Report) {
  const { limits, onIllegal, rulesVersion } = spec.conditions;
  const rows = {
    Evaluation: `${id}, started ${toMoment(createdAt)}`,
    Bots: spec.entrants.map(({ bot }) => bot).join(', '),
    Rules: `version ${rulesVersion}; ${onIllegal} on an illegal move`,
    Options: optionsOf(spec),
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
  const { evaluation, closing, verdicts = [], regressions } = report;
  const { id, game, spec, played, reused, summary } = evaluation;
  const latest = closing ?? evaluation;
  const {
    error,
    summary: { setAside },
  } = latest;
  const compared = asCompared(latest);
  const facts = [
    kindName(spec.kind),
    game,
    spec.seats > 2 && `${spec.seats} seats`,
    spec.kind !== 'list' && describeSeeds(spec),
    countedMatches(played) + describeReused(reused),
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
          <StatusBadge progress={latest} />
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
      {!latest.summary.tuning && <Ratings evaluation={latest} owners={report.owners} />}
      <Conditions {...report} />
    </Page>
  );
}

export function SetAsideNotice({ entries }: { entries: readonly SetAside[] }) {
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
