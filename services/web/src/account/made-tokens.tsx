// The server shows a token only once. So new ones outlast the page that made them, though not the session.

import type { NewToken } from '@ludus/contracts';
import { counted } from '@ludus/format';
import { skipToken, useQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { useLocation } from 'wouter';
import { queries } from '../api/client.ts';
import { paths } from '../app/paths.ts';
import { ConfirmButton } from '../ui/forms.tsx';
import { Link } from '../ui/page.tsx';
import { Name, Notice } from '../ui/text.tsx';
import { Table, type Column } from '../ui/table.tsx';

interface Made {
  readonly tokens: readonly NewToken[];
  readonly isSaved: boolean;
}

const KEY = ['made tokens'];

export const keepMade = (made: Made | null) => void queries.setQueryData(KEY, made);

export const useMade = () => useQuery<Made | null>({ queryKey: KEY, queryFn: skipToken }).data;

/** It stands on every page, and has the browser ask before the tab is closed or reloaded. */
export function UnsavedTokensNotice() {
  const made = useMade();
  const [path] = useLocation();
  const unsaved = made && !made.isSaved ? made.tokens.length : 0;
  useEffect(() => {
    if (unsaved === 0) return;
    const ask = (event: Event) => event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [unsaved]);
  if (unsaved === 0 || path === paths.account) return null;
  return (
    <Notice tone="warn">
      <p>
        You have not downloaded <Link to={paths.account}>{counted(unsaved, 'new token')}</Link>.
      </p>
    </Notice>
  );
}

/** A button that loses the new tokens. It asks first, unless they are downloaded. */
export function DiscardingButton({ label, act }: { label: string; act: () => void }) {
  const made = useMade();
  if (!made || made.isSaved) {
    return (
      <button className="button" onClick={act}>
        {label}
      </button>
    );
  }
  return (
    <ConfirmButton
      label={label}
      question="Have you copied the new tokens?"
      keep="Go back"
      act={() => Promise.resolve().then(act)}
    >
      They are not downloaded, and cannot be shown again.
    </ConfirmButton>
  );
}

const COLUMNS: Column<NewToken>[] = [
  { head: 'Name', cell: ({ name }) => <Name>{name}</Name> },
  { head: 'Token', cell: ({ token }) => <code className="secret">{token}</code> },
];

/** Text that a spreadsheet would take for a formula gets an apostrophe in front. */
const cellOf = (text: string) =>
  `"${text.replace(/^(?=[-=+@－＝＋＠])/, "'").replaceAll('"', '""')}"`;

function csvUrlOf(tokens: readonly NewToken[]): string {
  const rows = tokens.map(({ name, role, id, token }) => [cellOf(name), role, id, token].join());
  // Excel reads UTF-8 only after a byte order mark.
  const csv = ['\ufeffname,role,id,token', ...rows, ''].join('\r\n');
  return `data:text/csv;charset=utf-8,${encodeURIComponent(csv)}`;
}

export function MadeTokens({ tokens }: Pick<Made, 'tokens'>) {
  return (
    <>
      <Notice tone="warn">Copy or download them now. They are shown only this once.</Notice>
      <div className="row">
        <a
          className="button primary"
          download="tokens.csv"
          href={csvUrlOf(tokens)}
          onClick={() => keepMade({ tokens, isSaved: true })}
        >
          Download CSV
        </a>
        <DiscardingButton label="Done" act={() => keepMade(null)} />
        <span className="note">{counted(tokens.length, 'token')}</span>
      </div>
      <Table label="New tokens" columns={COLUMNS} rows={tokens} keyOf={({ id }) => id} />
    </>
  );
}
