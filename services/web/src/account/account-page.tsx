import { LudusClient } from '@ludus/client';
import { InputError, type CallerInfo, type QuotaUse } from '@ludus/contracts';
import { QUOTA_LABELS, count } from '@ludus/format';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { setToken } from '../api/changes.ts';
import { paths } from '../app/paths.ts';
import { Field, Form } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Empty, Fetched } from '../ui/states.tsx';
import { Table, type Column } from '../ui/table.tsx';
import { Badge, Name, Notice } from '../ui/text.tsx';
import './account.css';
import { useCallerInfo } from './caller.tsx';
import { Invitations } from './invitations.tsx';
import { DiscardingButton } from './made-tokens.tsx';
import { NewTokens } from './new-tokens.tsx';
import { TokenList } from './token-list.tsx';

const UNKNOWN = 'this server does not know that token; it may have been revoked';

/** The token is kept only once the server has accepted it. */
async function signIn(token: string): Promise<void> {
  // Anything else cannot travel in a header.
  if (!/^[ -~]+$/.test(token)) throw new InputError(UNKNOWN);
  const caller = await new LudusClient(location.origin, token)
    .getCaller()
    .catch((error: unknown) => {
      throw error instanceof InputError ? new InputError(UNKNOWN) : error;
    });
  if (caller.role === 'worker') throw new InputError("that is a worker's token, not a person's");
  setToken(token);
}

/** The page that asked for a token. Anyone can make such a link, so it counts only within this site. */
function findNextPage(): string | undefined {
  const next = new URLSearchParams(location.search).get('next') ?? '';
  // An invitation's secret stays out of the query, and its page is of no use without it.
  if (next === paths.join) return undefined;
  return /^\/(?![/\\])\S*$/.test(next) ? next : undefined;
}

function SignIn() {
  const [, navigate] = useLocation();
  const action = useMutation({
    mutationFn: signIn,
    onSuccess() {
      const next = findNextPage();
      if (next) navigate(next, { replace: true });
    },
  });
  return (
    <Card>
      <Form
        className="sign-in"
        onSubmit={(answers) => action.mutate(answers.text('token')?.trim() ?? '')}
        error={action.error}
        buttons={
          <button className="button primary" disabled={action.isPending}>
            Sign in
          </button>
        }
      >
        <Field
          label="Token"
          hint="Whoever runs this server gives you one. It stays in this browser until you sign out."
        >
          <input name="token" type="password" autoComplete="current-password" required />
        </Field>
      </Form>
    </Card>
  );
}

const BOT_COLUMNS: Column<CallerInfo['bots'][number]>[] = [
  {
    head: 'Bot',
    cell: ({ game, name }) => (
      <Link to={paths.bot(game, name)}>
        <Name>{name}</Name>
      </Link>
    ),
  },
  { head: 'Game', className: 'muted', cell: ({ game }) => <Name>{game}</Name> },
];

function Membership({ quotas, bots }: { quotas: QuotaUse; bots: CallerInfo['bots'] }) {
  return (
    <>
      <Card title="Quotas">
        <div className="quotas">
          {QUOTA_LABELS.map(([quota, label]) => {
            const { used, limit } = quotas[quota];
            return (
              <label key={quota}>
                <span className="row">
                  {label}
                  <span className={used < limit ? 'muted' : 'bad'}>
                    {count(Math.ceil(used * 10) / 10)} of {count(limit)}
                  </span>
                </span>
                <progress value={used} max={limit} />
              </label>
            );
          })}
        </div>
        <p className="note">
          Deleting a bot or an evaluation frees what it took, except time in slots. That is renewed
          evenly over a day.
        </p>
      </Card>
      <Card title="Your bots">
        {bots.length === 0 ? (
          <Empty title="None yet" action={<Link to={paths.bots}>Upload a bot</Link>} />
        ) : (
          <Table
            label="Your bots"
            columns={BOT_COLUMNS}
            rows={bots}
            keyOf={({ game, name }) => `${game}/${name}`}
          />
        )}
      </Card>
    </>
  );
}

function Account({ caller: { name, role, open, quotas, bots } }: { caller: CallerInfo }) {
  return (
    <Page
      title="Account"
      subtitle={
        <>
          {name && <Name>{name}</Name>}
          <Badge tone="accent">{role}</Badge>
        </>
      }
      actions={!open && <SignOut />}
    >
      {open && (
        <Notice>
          This server has no LUDUS_ADMIN_TOKEN, so it answers on its own machine only, and everyone
          there is an admin. Tokens and invitations count once it has one.
        </Notice>
      )}
      {quotas && <Membership quotas={quotas} bots={bots} />}
      {role === 'admin' && (
        <>
          <NewTokens />
          {!open && <Invitations />}
          <TokenList />
        </>
      )}
    </Page>
  );
}

const SignOut = () => <DiscardingButton label="Sign out" act={() => setToken(undefined)} />;

export function AccountPage() {
  const query = useCallerInfo();
  const refused = query.error instanceof InputError && query.error.code === 'unauthorized';
  if (!refused && query.data?.role !== 'visitor')
    return <Fetched query={query}>{(caller) => <Account caller={caller} />}</Fetched>;
  return (
    <Page title="Sign in" actions={refused && <SignOut />}>
      {refused && <Notice tone="warn">The token in this browser no longer works.</Notice>}
      <SignIn />
    </Page>
  );
}
