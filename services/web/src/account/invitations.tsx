import {
  DEFAULT_INVITATION_DAYS,
  DEFAULT_INVITATION_USES,
  InvitationRequest,
  allItems,
  invitationLink,
  isLoopback,
  type Invitation,
  type NewInvitation,
} from '@ludus/contracts';
import { count, counted, describeMoment } from '@ludus/format';
import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { useAction, usePages } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Copyable } from '../ui/copy.tsx';
import { ConfirmButton, Field, Form, type Answers } from '../ui/forms.tsx';
import { Card, Link } from '../ui/page.tsx';
import { Fetched, MoreButton } from '../ui/states.tsx';
import { Table, numberColumn, type Column } from '../ui/table.tsx';
import { Badge, Name, Notice } from '../ui/text.tsx';

function requestIn(answers: Answers): InvitationRequest {
  // The field has no zone, so `Date` reads it in the browser's.
  const localTime = answers.text('expiresAt');
  return answers.check(InvitationRequest, {
    expiresAt: localTime && new Date(localTime).toJSON(),
    uses: answers.number('uses'),
    ladder: answers.text('ladder'),
  });
}

function InvitationForm({ onMade }: { onMade: (made: NewInvitation) => void }) {
  const making = useAction(
    (request: InvitationRequest) => api().invitations.create(request),
    onMade,
  );
  const { data: ladders } = useQuery({
    queryKey: ['ladders to invite to'],
    queryFn: () => allItems((page) => api().ladders.list(page)),
    meta: { isPaged: true },
  });
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return (
    <Form
      onSubmit={(answers) => making.mutate(requestIn(answers))}
      error={making.error}
      buttons={
        <button className="button primary" disabled={making.isPending}>
          Make a link
        </button>
      }
    >
      <div className="token-form">
        <Field
          label="Expires"
          hint={`In ${timeZone}. If empty, in ${DEFAULT_INVITATION_DAYS} days.`}
        >
          <input name="expiresAt" type="datetime-local" />
        </Field>
        <Field label="Uses" hint="How many may join by the link.">
          <input name="uses" type="number" min={1} defaultValue={DEFAULT_INVITATION_USES} />
        </Field>
        <Field label="Leads to" hint="The ladder that a new member sees first.">
          <select name="ladder">
            <option value="">No ladder</option>
            {ladders?.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      </div>
    </Form>
  );
}

function MadeLink({ made, onDone }: { made: NewInvitation; onDone: () => void }) {
  return (
    <>
      <Notice tone="warn">Copy the link now. It is shown only this once.</Notice>
      <Copyable label="the link" text={invitationLink(location.origin, made.secret)} />
      <p className="note">
        It admits {counted(made.uses, 'member')} until {describeMoment(made.expiresAt)}.
        {isLoopback(location.hostname) &&
          ' Its address works only on this machine. For others, put in the one at which they reach the server.'}
      </p>
      <div className="row">
        <button className="button" onClick={onDone}>
          Make another
        </button>
      </div>
    </>
  );
}

function Joined({ joined, uses }: Invitation) {
  const share = `${count(joined.length)} of ${count(uses)}`;
  if (joined.length === 0) return share;
  return (
    <details>
      <summary>{share}</summary>
      {joined.map(({ name }) => (
        <div key={name}>
          <Name>{name}</Name>
        </div>
      ))}
    </details>
  );
}

function RevokeButton({ id, status }: Invitation) {
  if (status !== 'open') return null;
  const act = () => api().invitations.revoke(id);
  return (
    <ConfirmButton label="Revoke" question="Revoke this invitation?" act={act}>
      Its link stops working at once. Those who have joined stay.
    </ConfirmButton>
  );
}

const COLUMNS: Column<Invitation>[] = [
  { head: 'Id', className: 'muted', cell: ({ id }) => <code>{id}</code> },
  {
    head: 'Status',
    cell: ({ status }) => <Badge tone={status === 'open' ? 'good' : 'plain'}>{status}</Badge>,
  },
  { head: 'Joined', cell: (invitation) => <Joined {...invitation} /> },
  { head: 'Expires', className: 'muted', cell: ({ expiresAt }) => describeMoment(expiresAt) },
  {
    head: 'Ladder',
    cell: ({ ladder }) => ladder && <Link to={paths.ladder(ladder)}>{ladder}</Link>,
  },
  numberColumn('Action', (invitation) => <RevokeButton {...invitation} />),
];

export function Invitations() {
  const [made, setMade] = useState<NewInvitation>();
  const query = usePages(['invitations'], (page) => api().invitations.list(page));
  return (
    <Card title="Invitations">
      {made ? (
        <MadeLink made={made} onDone={() => setMade(undefined)} />
      ) : (
        <InvitationForm onMade={setMade} />
      )}
      <Fetched query={query}>
        {(rows) =>
          rows.length > 0 && (
            <Table label="Invitations" columns={COLUMNS} rows={rows} keyOf={({ id }) => id} />
          )
        }
      </Fetched>
      <MoreButton query={query} />
    </Card>
  );
}
