import { ROLES, TokenRequest, decodeText, parseInput, type NewToken } from '@ludus/contracts';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { Field, submitting, type Answers } from '../ui/forms.tsx';
import { Name, Notice } from '../ui/marks.tsx';
import { Card } from '../ui/page.tsx';
import { Failure } from '../ui/states.tsx';
import { Table, type Column } from '../ui/table.tsx';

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

function Made({ tokens, onDone }: { tokens: readonly NewToken[]; onDone: () => void }) {
  return (
    <>
      <Notice tone="warn">Copy or download them now. They are shown only this once.</Notice>
      <Table label="New tokens" columns={COLUMNS} rows={tokens} keyOf={({ id }) => id} />
      <div className="row">
        <a className="button primary" download="tokens.csv" href={csvUrlOf(tokens)}>
          Download CSV
        </a>
        <button className="button" onClick={onDone}>
          Done
        </button>
      </div>
    </>
  );
}

async function create(answers: Answers) {
  const request = {
    names: (answers.text('names') ?? '').split('\n').filter((line) => line.trim() !== ''),
    role: answers.text('role'),
    replace: answers.text('replace') !== undefined,
  };
  return api().tokens.create(parseInput(TokenRequest, request, 'cannot make the tokens'));
}

export function NewTokens() {
  const [names, setNames] = useState('');
  const making = useAction(create, () => setNames(''));
  const reading = useAction(
    async (file: File) =>
      api().tokens.namesIn({ text: decodeText(new Uint8Array(await file.arrayBuffer())) }),
    (list) => setNames(list.names.join('\n')),
  );
  return (
    <Card title="New tokens">
      {making.data ? (
        <Made tokens={making.data.tokens} onDone={making.reset} />
      ) : (
        <form className="stack" onSubmit={submitting(making.mutate)}>
          <div className="token-form">
            <Field label="Names" hint="One on each line. A known name keeps its bots.">
              <textarea
                name="names"
                rows={6}
                required
                value={names}
                onChange={(event) => setNames(event.target.value)}
              />
            </Field>
            <div className="stack">
              <Field label="Class list" hint="A text or CSV file, which fills in the names.">
                <input
                  type="file"
                  accept=".csv,.tsv,.txt"
                  onChange={({ target }) => {
                    const [file] = target.files ?? [];
                    if (file) reading.mutate(file);
                  }}
                />
              </Field>
              <Field label="Role">
                <select name="role" defaultValue="member">
                  {ROLES.map((role) => (
                    <option key={role}>{role}</option>
                  ))}
                </select>
              </Field>
              <label className="row">
                <input type="checkbox" name="replace" />
                Revoke their earlier tokens
              </label>
            </div>
          </div>
          <Failure error={making.error ?? reading.error} />
          <div className="row">
            <button className="button primary" disabled={making.isPending}>
              Make tokens
            </button>
          </div>
        </form>
      )}
    </Card>
  );
}
