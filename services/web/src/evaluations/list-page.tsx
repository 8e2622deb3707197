import { ladderStatusOf, type EvaluationListing } from '@ludus/contracts';
import { count } from '@ludus/format';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useAction, usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { ActionButton } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Failure, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, numberColumn, timeColumn, type Column } from '../ui/table.tsx';
import { visible } from '../ui/text.tsx';
import './evaluations.css';
import { KINDS } from './kinds.ts';
import { BOTS_COLUMN, LadderStatus, StatusBadge } from './listing.tsx';

const REFRESH_MS = 3000;

/** A build has no page to cancel it on. */
function CancelBuild({ build }: { build: EvaluationListing }) {
  const cancel = useAction(() => api().cancel(build.id));
  if (!useCaller().ownsEvaluation(build)) return null;
  return (
    <>
      <ActionButton action={cancel}>Cancel</ActionButton>
      <Failure error={cancel.error} />
    </>
  );
}

const COLUMNS: Column<EvaluationListing>[] = [
  BOTS_COLUMN,
  {
    head: 'Status',
    className: 'wrapping',
    cell: (row) => (
      <div className="row">
        {row.ladder ? (
          <LadderStatus status={ladderStatusOf(row.status)} />
        ) : (
          <StatusBadge {...row} />
        )}
        {row.waiting && <span className="note">{visible(row.waiting)}</span>}
        {!KINDS[row.kind].hasPage && <CancelBuild build={row} />}
      </div>
    ),
  },
  numberColumn('Matches', ({ played, planned, test }) => (
    <>
      {count(played)}
      {played < planned && !test && <span className="muted"> of {count(planned)}</span>}
    </>
  )),
  timeColumn('Started'),
];

export function EvaluationsPage() {
  const query = usePages(['evaluations'], (page) => api().listEvaluations(page), REFRESH_MS);
  const start = useCaller().mayCreate && (
    <Link className="button primary" to={paths.newEvaluation()}>
      New evaluation
    </Link>
  );
  return (
    <Page title="Evaluations" actions={query.data?.length !== 0 && start}>
      <Card>
        <Fetched query={query}>
          {(rows) =>
            rows.length === 0 ? (
              <Empty title="Nothing has been played yet" action={start}>
                Try a tournament between the built-in bots, or{' '}
                <Link to={paths.bots}>upload a bot</Link> of your own first.
              </Empty>
            ) : (
              <Table label="Evaluations" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
            )
          }
        </Fetched>
        <MoreButton query={query} />
      </Card>
    </Page>
  );
}
