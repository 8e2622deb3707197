import type { TokenInfo } from '@ludus/contracts';
import { api } from '../api/client.ts';
import { usePages } from '../api/hooks.ts';
import { ConfirmButton } from '../ui/forms.tsx';
import { Badge, Name, Time } from '../ui/marks.tsx';
import { Card } from '../ui/page.tsx';
import { Empty, Fetched, MoreButton } from '../ui/states.tsx';
import { Table, type Column } from '../ui/table.tsx';

const COLUMNS: Column<TokenInfo>[] = [
  { head: 'Name', cell: ({ name }) => <Name>{name}</Name> },
  {
    head: 'Role',
    cell: ({ role }) => <Badge tone={role === 'admin' ? 'accent' : 'plain'}>{role}</Badge>,
  },
  { head: 'Id', className: 'muted', cell: ({ id }) => <code>{id}</code> },
  { head: 'Made', className: 'muted', cell: (token) => <Time at={token.createdAt} /> },
  {
    head: 'Action',
    className: 'number',
    cell: ({ id, name }) => (
      <ConfirmButton
        label="Revoke"
        question="Revoke this token?"
        act={() => api().tokens.revoke(id)}
      >
        It stops working at once. The bots and evaluations of <Name>{name}</Name> stay, and a new
        token of that name reaches them.
      </ConfirmButton>
    ),
  },
];

export function TokenList() {
  const query = usePages(['tokens'], (page) => api().tokens.list(page));
  return (
    <Card title="Tokens">
      <Fetched query={query}>
        {(rows) =>
          rows.length === 0 ? (
            <Empty title="No tokens yet">Those in the server’s settings are not listed.</Empty>
          ) : (
            <Table label="Tokens" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
          )
        }
      </Fetched>
      <MoreButton query={query} />
    </Card>
  );
}
