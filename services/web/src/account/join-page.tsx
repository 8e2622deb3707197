// Where an invitation's link leads. Its secret is the fragment, and leaves only in a request's body.

import {
  Acceptance,
  type CallerInfo,
  type InvitationOffer,
  type NewMember,
} from '@ludus/contracts';
import { describeMoment } from '@ludus/format';
import { useQuery } from '@tanstack/react-query';
import { useLocationProperty } from 'wouter/use-browser-location';
import { setToken } from '../api/changes.ts';
import { TOKEN_KEY, api, isRefused } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Copyable } from '../ui/copy.tsx';
import { ConfirmButton, Field, Form } from '../ui/forms.tsx';
import { Card, Link, Page } from '../ui/page.tsx';
import { Fetched } from '../ui/states.tsx';
import { Name, Notice } from '../ui/text.tsx';
import './account.css';
import { useCallerInfo } from './caller.tsx';

/** Signing in starts the app afresh, so the token that is still to be shown waits outside it. */
let newcomer: NewMember | undefined;

function signIn(member: NewMember): void {
  newcomer = member;
  setToken(member.token);
}

const pageAfter = (ladder: string | null) =>
  ladder === null ? paths.account : paths.ladder(ladder);

function Welcome({ name, token, ladder }: NewMember) {
  return (
    <Page title="Welcome" subtitle={<Name>{name}</Name>}>
      <Card title="Your token">
        <Notice tone="warn">
          Copy it now, and keep it to yourself. It is shown only this once.
        </Notice>
        <Copyable label="your token" text={token} />
        <p className="note">
          You are signed in here. The token signs you in on another browser, and the{' '}
          <code>ludus</code> command takes it like this:
        </p>
        <Copyable
          label="the settings"
          text={`export LUDUS_SERVER=${location.origin} LUDUS_TOKEN=${token}`}
        />
        <div className="row">
          <Link
            className="button primary"
            to={pageAfter(ladder)}
            onClick={() => (newcomer = undefined)}
          >
            Continue
          </Link>
        </div>
      </Card>
    </Page>
  );
}

function JoinForm({ secret, offer }: { secret: string; offer: InvitationOffer }) {
  const joining = useAction((wanted: Acceptance) => api().invitations.accept(wanted), signIn);
  return (
    <Card>
      <p>
        You are invited to {offer.ladder === null ? 'this server' : `the ladder ${offer.ladder}`}.
        The link works until {describeMoment(offer.expiresAt)}.
      </p>
      <Form
        className="sign-in"
        onSubmit={(answers) =>
          joining.mutate(answers.check(Acceptance, { secret, name: answers.text('name') }))
        }
        error={joining.error}
        buttons={
          <>
            <button className="button primary" disabled={joining.isPending}>
              Join
            </button>
            <Link to={paths.signIn(pageAfter(offer.ladder))}>I have a token already</Link>
          </>
        }
      >
        <Field label="Your name" hint="As the organiser knows you. It cannot be changed later.">
          <input name="name" autoComplete="name" required />
        </Field>
      </Form>
    </Card>
  );
}

function SignedIn({ caller, offer }: { caller: CallerInfo; offer: InvitationOffer }) {
  return (
    <Card>
      <p>
        You are already signed in as{' '}
        {caller.name === null ? 'an admin' : <Name>{caller.name}</Name>}, so you need no invitation.
      </p>
      <div className="row">
        <Link className="button primary" to={pageAfter(offer.ladder)}>
          Continue
        </Link>
        <ConfirmButton
          label="Sign out"
          question="Sign out, to join as someone else?"
          keep="Stay signed in"
          act={() => Promise.resolve().then(() => setToken(undefined))}
        >
          You will need your token to sign in again.
        </ConfirmButton>
      </div>
    </Card>
  );
}

function Offer({ secret }: { secret: string }) {
  const caller = useCallerInfo();
  const query = useQuery({
    queryKey: ['invitation', secret],
    queryFn: () => api().invitations.check({ secret }),
  });
  return (
    <Fetched query={query}>
      {(offer) =>
        // A token that no longer works is no loss.
        isRefused(caller.error) || caller.data?.role === 'visitor' ? (
          <JoinForm secret={secret} offer={offer} />
        ) : (
          <Fetched query={caller}>{(info) => <SignedIn caller={info} offer={offer} />}</Fetched>
        )
      }
    </Fetched>
  );
}

export function JoinPage() {
  const secret = useLocationProperty(() => location.hash.slice(1));
  if (newcomer?.token === localStorage.getItem(TOKEN_KEY)) return <Welcome {...newcomer} />;
  return (
    <Page title="Join">
      {secret ? (
        <Offer key={secret} secret={secret} />
      ) : (
        <Notice tone="warn">
          To join, open the whole link of an invitation, with what follows its #.
        </Notice>
      )}
    </Page>
  );
}
