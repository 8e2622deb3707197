import type { LadderListing } from '@ludus/contracts';
import { count } from '@ludus/format';
import { useState } from 'react';
import { useCaller } from '../account/caller.ts';
import { api } from '../api/client.ts';
import { useGames, usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Link } from '../ui/link.tsx';
import { Name, Time } from '../ui/marks.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Empty, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { NewLadder } from './new-ladder.tsx';
import { LadderStatus } from './status.tsx';

const REFRESH_MS = 3000;

const COLUMNS: Column<LadderListing>[] = [
  {
    head: 'Ladder',
    cell: ({ name, game }) => (
      <>
        <Link className="lead" to={paths.ladder(name)}>
          <Name>{name}</Name>
        </Link>
        <div className="note">
          <Name>{game}</Name>
        </div>
      </>
    ),
  },
  { head: 'Status', cell: ({ status }) => <LadderStatus status={status} /> },
  { head: 'Bots', className: 'number', cell: ({ activeBots }) => count(activeBots) },
  {
    head: 'Matches',
    className: 'number',
    cell: ({ evaluation, matches }) => <Link to={paths.matches(evaluation)}>{count(matches)}</Link>,
  },
  {
    head: 'Created',
    className: 'number muted',
    cell: ({ createdAt }) => <Time at={createdAt} />,
  },
];

function NewLadderCard({ onCancel }: { onCancel: () => void }) {
  return (
    <Card title="New ladder">
      <Fetched query={useGames()}>
        {(games) => games[0] && <NewLadder games={games} first={games[0]} onCancel={onCancel} />}
      </Fetched>
    </Card>
  );
}

export function LaddersPage() {
  const query = usePages(['ladders'], (page) => api().ladders.list(page), REFRESH_MS);
  const [isCreating, setCreating] = useState(false);
  const isEmpty = query.data?.length === 0;
  const start = useCaller().isAdmin && !isCreating && (
    <button className="button primary" onClick={() => setCreating(true)}>
      New ladder
    </button>
  );
  return (
    <Page title="Ladders" actions={!isEmpty && start}>
      {isCreating && <NewLadderCard onCancel={() => setCreating(false)} />}
      {!(isCreating && isEmpty) && (
        <Card>
          <Fetched query={query}>
            {(rows) =>
              isEmpty ? (
                <Empty title="There is no ladder yet" action={start}>
                  A ladder is a leaderboard that stands: bots join, get new versions and retire, and
                  it plays the matches that its ratings need.
                </Empty>
              ) : (
                <Table label="Ladders" columns={COLUMNS} rows={rows} keyOf={({ name }) => name} />
              )
            }
          </Fetched>
          <MoreButton query={query} />
        </Card>
      )}
    </Page>
  );
}
