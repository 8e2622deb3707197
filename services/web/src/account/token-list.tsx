import { allItems, type TokenInfo } from '@ludus/contracts';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { PAGE_SIZE } from '../api/hooks.ts';
import { ConfirmButton } from '../ui/forms.tsx';
import { Card } from '../ui/page.tsx';
import { Empty, Fetched } from '../ui/states.tsx';
import { Table, numberColumn, type Column } from '../ui/table.tsx';
import { Badge, Name, Time } from '../ui/text.tsx';

const COLUMNS: Column<TokenInfo>[] = [
  { head: 'Name', cell: ({ name }) => <Name>{name}</Name> },
  {
    head: 'Role',
    cell: ({ role }) => <Badge tone={role === 'admin' ? 'accent' : 'plain'}>{role}</Badge>,
  },
  { head: 'Id', className: 'muted', cell: ({ id }) => <code>{id}</code> },
  { head: 'Made', className: 'muted', cell: (token) => <Time at={token.createdAt} /> },
  numberColumn('Action', ({ id, name }) => (
    <ConfirmButton label="Revoke" question="Revoke this token?" act={() => api().tokens.revoke(id)}>
      It stops working at once. The bots and evaluations of <Name>{name}</Name> stay, and a new
      token of that name reaches them.
    </ConfirmButton>
  )),
];

function Found({ tokens, search }: { tokens: readonly TokenInfo[]; search: string }) {
  const [shown, setShown] = useState(PAGE_SIZE);
  const wanted = search.normalize().trim().toLowerCase();
  const found = tokens.filter(
    ({ name, id }) => name.toLowerCase().includes(wanted) || id === wanted,
  );
  if (tokens.length === 0)
    return <Empty title="No tokens yet">Those in the server’s settings are not listed.</Empty>;
  if (found.length === 0) return <Empty title="No token has that name or id" />;
  return (
    <>
      <Table label="Tokens" columns={COLUMNS} rows={found.slice(0, shown)} keyOf={({ id }) => id} />
      {found.length > shown && (
        <button className="button" onClick={() => setShown(shown + PAGE_SIZE)}>
          Show more
        </button>
      )}
    </>
  );
}

export function TokenList() {
  const [search, setSearch] = useState('');
  const query = useQuery({
    queryKey: ['tokens'],
    queryFn: () => allItems((page) => api().tokens.list(page)),
    meta: { isPaged: true },
  });
  const box = (
    <input
      className="token-search"
      type="search"
      aria-label="Search"
      placeholder="Part of a name, or an id"
      value={search}
      onChange={({ target }) => setSearch(target.value)}
    />
  );
  return (
    <Card title="Tokens" aside={box}>
      <Fetched query={query}>{(tokens) => <Found tokens={tokens} search={search} />}</Fetched>
    </Card>
  );
}
