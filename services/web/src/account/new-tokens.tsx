import {
  InputError,
  ROLES,
  TokenRequest,
  accountKey,
  decodeText,
  messageOf,
  nothingIf,
} from '@ludus/contracts';
import { counted } from '@ludus/format';
import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { api } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { Field, Form, useDebounced, type Answers } from '../ui/forms.tsx';
import { Card } from '../ui/page.tsx';
import { visible } from '../ui/text.tsx';
import { useCaller } from './caller.tsx';
import { MadeTokens, keepMade, useMade } from './made-tokens.tsx';

const PREVIEWED_NAMES = 3;

const readNames = async (text: string) => (await api().tokens.namesIn({ text })).names;

/** Its names, one on each line. But `Hopper, Grace` needs its header to be read again, so then the whole file. */
async function readFile(file: File): Promise<string> {
  const text = decodeText(new Uint8Array(await file.arrayBuffer()));
  const lines = (await readNames(text)).join('\n');
  const again = await readNames(lines).catch(nothingIf('invalid'));
  return again?.join('\n') === lines ? lines : text;
}

/** How the server reads the list, before any token is made of it. */
function usePreview(typed: string): string {
  const text = useDebounced(typed);
  const { data: names, error } = useQuery({
    queryKey: ['names', text],
    queryFn: () => (text.trim() ? readNames(text) : null),
    placeholderData: keepPreviousData,
    staleTime: 'static',
  });
  if (error) return `This cannot be read: ${visible(messageOf(error))}`;
  if (!names) return 'One on each line, or a table with a header. A known name keeps its bots.';
  const first = visible(names.slice(0, PREVIEWED_NAMES).join(' · '));
  return `${counted(names.length, 'name')}: ${first}${names.length > PREVIEWED_NAMES ? ' …' : ''}`;
}

async function create(answers: Answers, ownName: string | null | undefined) {
  const request = answers.check(TokenRequest, {
    names: await readNames(answers.text('names') ?? ''),
    role: answers.text('role'),
    replace: answers.text('replace') !== undefined,
  });
  // The session would end, and take the new tokens with it.
  if (request.replace && ownName && request.names.map(accountKey).includes(accountKey(ownName))) {
    throw new InputError(
      `that would revoke the token that you are signed in with. Make one for "${ownName}" without revoking, sign in with it, and revoke the old one below`,
    );
  }
  return api().tokens.create(request);
}

function TokenForm() {
  const { info } = useCaller();
  const [names, setNames] = useState('');
  const making = useAction(
    (answers: Answers) => create(answers, info?.name),
    ({ tokens }) => keepMade({ tokens, isSaved: false }),
  );
  const reading = useMutation({ mutationFn: readFile, onSuccess: setNames });
  function forgetErrors() {
    if (making.isError) making.reset();
    if (reading.isError) reading.reset();
  }
  return (
    <Form
      onSubmit={making.mutate}
      error={making.error ?? reading.error}
      buttons={
        <button className="button primary" disabled={making.isPending || reading.isPending}>
          Make tokens
        </button>
      }
    >
      <div className="token-form">
        <Field label="Names" hint={usePreview(names)}>
          <textarea
            name="names"
            rows={6}
            required
            value={names}
            onChange={({ target }) => {
              forgetErrors();
              setNames(target.value);
            }}
          />
        </Field>
        <div className="stack">
          <Field label="Class list" hint="A text or CSV file, which fills in the names.">
            <input
              type="file"
              accept=".csv,.tsv,.txt"
              onChange={({ target }) => {
                const [file] = target.files ?? [];
                // So that the same file can be chosen again once it is mended.
                target.value = '';
                forgetErrors();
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
    </Form>
  );
}

export function NewTokens() {
  const made = useMade();
  return <Card title="New tokens">{made ? <MadeTokens {...made} /> : <TokenForm />}</Card>;
}
