import { RATE_SECONDS, type ClusterActivity, type WorkerInfo } from '@ludus/contracts';
import { count, counted } from '@ludus/format';
import { areaY, lineY, ruleY } from '@observablehq/plot';
import { useQuery } from '@tanstack/react-query';
import { useCallback } from 'react';
import { api } from '../api/client.ts';
import { polling } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { KINDS } from '../evaluations/kinds.ts';
import { BOTS_COLUMN } from '../evaluations/listing.tsx';
import { Chart } from '../ui/chart.tsx';
import { Card, Link, Page, Stats } from '../ui/page.tsx';
import { Empty, Fetched } from '../ui/states.tsx';
import { Table, numberColumn, type Column } from '../ui/table.tsx';
import { Badge, Name, visible } from '../ui/text.tsx';

const REFRESH_MS = 2000;

const toRate = (rate: number) =>
  rate.toLocaleString('en', { maximumFractionDigits: rate < 10 ? 1 : 0 });

function RateChart({ history }: Pick<ClusterActivity, 'history'>) {
  const options = useCallback(() => {
    const line = {
      x: (_: number, index: number) => index + 1 - history.length,
      y: (rate: number) => rate,
    };
    return {
      height: 150,
      marginLeft: 48,
      x: {
        label: null,
        ticks: [-120, -60, 0],
        tickSize: 0,
        tickFormat: (second: number) => (second === 0 ? 'now' : `${-second / 60} min ago`),
      },
      y: { label: null, domain: [0, Math.max(1, ...history)], nice: true, ticks: 3, tickSize: 0 },
      marks: [
        ruleY([0], { stroke: 'var(--line)' }),
        areaY(history, { ...line, fill: 'var(--accent)', fillOpacity: 0.12 }),
        lineY(history, { ...line, stroke: 'var(--accent)', strokeWidth: 2 }),
      ],
    };
  }, [history]);
  const label = `Matches per second over two minutes, at most ${toRate(Math.max(...history))}`;
  return <Chart label={label} options={options} />;
}

function Load({ activity, workers }: { activity: ClusterActivity; workers: WorkerInfo[] }) {
  const total = (key: 'slots' | 'busy') => workers.reduce((sum, each) => sum + (each[key] ?? 0), 0);
  return (
    <Card>
      <Stats
        items={[
          {
            label: 'Matches per second',
            value: toRate(activity.matchesPerSecond),
            note: `over ${RATE_SECONDS} seconds`,
          },
          {
            label: 'Slots in use',
            value: `${count(total('busy'))} of ${count(total('slots'))}`,
            note: `on ${counted(workers.length, 'worker')}`,
          },
          { label: 'Jobs queued', value: count(activity.waitingJobs), note: 'for a free slot' },
          { label: 'Reports queued', value: count(activity.reports), note: 'to be stored' },
        ]}
      />
      <RateChart history={activity.history} />
    </Card>
  );
}

const EVALUATION_COLUMNS: Column<ClusterActivity['evaluations'][number]>[] = [
  BOTS_COLUMN,
  {
    head: 'State',
    className: 'wrapping',
    cell: ({ waiting }) =>
      waiting === null ? (
        <Badge tone="accent">running</Badge>
      ) : (
        <div className="row">
          <Badge tone="warn">waiting</Badge> <span className="note">{visible(waiting)}</span>
        </div>
      ),
  },
  numberColumn('Jobs', ({ jobs }) => count(jobs)),
  numberColumn('Matches', ({ played, planned, test, kind }) => (
    <>
      {count(played)}
      {!test && KINDS[kind].hasEnd && <span className="muted"> of {count(planned)}</span>}
    </>
  )),
];

/** `SANDBOX:LANGUAGE` is many times the same sandbox. */
function Abilities({ runners }: Pick<WorkerInfo, 'runners'>) {
  const languages = new Map<string, string[]>();
  for (const [runner = '', ...language] of runners.map((each) => each.split(':')))
    languages.set(runner, [...(languages.get(runner) ?? []), ...language]);
  return (
    <div className="row">
      {[...languages].map(([runner, names]) => (
        <span key={runner}>
          <Badge tone={runner === 'none' ? 'warn' : 'plain'}>
            {runner === 'none' ? 'no sandbox' : visible(runner)}
          </Badge>{' '}
          <span className="note">{visible(names.join(', '))}</span>
        </span>
      ))}
    </div>
  );
}

const WORKER_COLUMNS: Column<WorkerInfo>[] = [
  { head: 'Worker', className: 'lead', cell: ({ name }) => <Name>{name}</Name> },
  {
    head: 'Slots in use',
    cell: ({ busy, slots }) => (
      <div className="line">
        <progress className="wide-only" value={busy ?? 0} max={slots} aria-hidden />
        {busy ?? '?'} of {slots}
      </div>
    ),
  },
  { head: 'Can run', className: 'wrapping', cell: (worker) => <Abilities {...worker} /> },
];

function Evaluations({ evaluations, running }: ClusterActivity) {
  const cut = running > evaluations.length && (
    <span className="note">
      The oldest {evaluations.length} of {count(running)}
    </span>
  );
  return (
    <Card title="Under way" aside={cut}>
      {running === 0 ? (
        <p className="muted">
          Nothing is being played. <Link to={paths.newEvaluation()}>Start an evaluation</Link>
        </p>
      ) : (
        <Table
          label="Evaluations under way"
          columns={EVALUATION_COLUMNS}
          rows={evaluations}
          keyOf={({ id }) => id}
        />
      )}
    </Card>
  );
}

export function ClusterPage() {
  const query = useQuery({
    queryKey: ['cluster'],
    queryFn: () => api().getCluster({ activity: true }),
    refetchInterval: polling(REFRESH_MS),
  });
  return (
    <Page title="Cluster">
      <Fetched query={query}>
        {({ workers, activity }) => (
          <>
            {activity && <Load activity={activity} workers={workers} />}
            {activity && <Evaluations {...activity} />}
            <Card title="Workers">
              {workers.length === 0 ? (
                <Empty title="There are no workers">
                  Nothing is played until one joins. Start one with <code>ludus worker</code>.
                </Empty>
              ) : (
                <Table
                  label="Workers"
                  columns={WORKER_COLUMNS}
                  rows={workers.toSorted((one, other) => one.name.localeCompare(other.name))}
                  keyOf={({ name }) => name}
                />
              )}
            </Card>
          </>
        )}
      </Fetched>
    </Page>
  );
}
