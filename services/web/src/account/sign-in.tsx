import { LudusClient } from '@ludus/client';
import { InputError } from '@ludus/contracts';
import { useMutation } from '@tanstack/react-query';
import { useLocation } from 'wouter';
import { setToken } from '../api/changes.ts';
import { Field, Form } from '../ui/forms.tsx';
import { Card } from '../ui/page.tsx';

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
  return /^\/(?![/\\])\S*$/.test(next) ? next : undefined;
}

export function SignIn() {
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
