// A contest's terms: as every reader sees them, and as its organiser sets them.

import {
  ContestTerms,
  FinalRequest,
  MAX_RULES_LENGTH,
  type Contest,
  type Ladder,
} from '@ludus/contracts';
import { describeContest } from '@ludus/format';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { useCaller } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { ConfirmButton, Field, Form, type Answers } from '../ui/forms.tsx';
import { Card, Link } from '../ui/page.tsx';
import { Fetched } from '../ui/states.tsx';
import { useRules } from './live.ts';

/** As a `datetime-local` field holds it: on the browser's clock, to the minute. */
function toLocal(isoTime: string | undefined): string | undefined {
  if (isoTime === undefined) return undefined;
  const time = new Date(isoTime);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16);
}

/** A deadline that was not touched is not sent, since it may have passed, or have seconds. */
export function termsOf(answers: Answers, before: Contest = {}): ContestTerms {
  const deadline = answers.text('deadline');
  return answers.check(ContestTerms, {
    ...(deadline !== toLocal(before.deadline) && {
      deadline: deadline === undefined ? null : new Date(deadline).toISOString(),
    }),
    entries: answers.number('entries') ?? null,
    practice: answers.text('practice') !== undefined,
    rules: answers.text('rules') ?? null,
  });
}

export function ContestFields({ contest = {}, rules }: { contest?: Contest; rules?: string }) {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return (
    <div className="stack">
      <div className="columns">
        <Field
          label="Deadline"
          hint={`In your time zone, ${timeZone}. Each member sees it in theirs`}
        >
          <input
            name="deadline"
            type="datetime-local"
            max="9999-12-31T23:59"
            defaultValue={toLocal(contest.deadline)}
          />
        </Field>
        <Field label="Entries for each member" hint="A new version of a bot is the same entry">
          <input
            name="entries"
            type="number"
            defaultValue={contest.entries}
            placeholder="no limit"
          />
        </Field>
      </div>
      <label className="row">
        <input name="practice" type="checkbox" defaultChecked={contest.practice ?? true} /> Members
        may practise against each other’s bots
      </label>
      <Field label="Rules" hint="A page in Markdown">
        <textarea name="rules" rows={8} maxLength={MAX_RULES_LENGTH} defaultValue={rules} />
      </Field>
    </div>
  );
}

function TermsForm({ ladder, rules }: { ladder: Ladder; rules: string | undefined }) {
  const edit = useAction((terms: ContestTerms) => api().ladders.edit(ladder.name, terms));
  const buttons = (
    <>
      <button className="button" disabled={edit.isPending}>
        Save the terms
      </button>
      {!ladder.closed && (
        <ConfirmButton
          label="Close the entries now"
          question="Close the entries now?"
          keep="Keep them open"
          act={() => api().ladders.edit(ladder.name, { deadline: 'now' })}
        >
          This moment becomes the deadline. Until the final begins, a later one opens them again.
        </ConfirmButton>
      )}
      {edit.isSuccess && (
        <span className="note" role="status">
          Saved
        </span>
      )}
    </>
  );
  return (
    <Form
      onSubmit={(answers) => edit.mutate(termsOf(answers, ladder))}
      error={edit.error}
      buttons={buttons}
    >
      <ContestFields key={ladder.deadline} contest={ladder} rules={rules} />
    </Form>
  );
}

/** For an admin. The rules are fetched only once it is opened. */
export function ContestSettings({ ladder }: { ladder: Ladder }) {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      className="card conditions"
      onToggle={({ currentTarget }) => setOpen(currentTarget.open)}
    >
      <summary>Deadline, entries and rules</summary>
      {isOpen && <LoadedTerms ladder={ladder} />}
    </details>
  );
}

function LoadedTerms({ ladder }: { ladder: Ladder }) {
  return (
    <Fetched query={useRules(ladder.name)}>
      {({ rules }) => <TermsForm ladder={ladder} rules={rules} />}
    </Fetched>
  );
}

function StartFinal({ ladder }: { ladder: Ladder }) {
  const [, navigate] = useLocation();
  const start = useAction(
    (request: FinalRequest) => api().submitFinal(ladder.name, request),
    ({ id }) => navigate(paths.evaluation(id)),
  );
  return (
    <Form
      onSubmit={(answers) =>
        start.mutate(answers.check(FinalRequest, { matches: answers.number('matches') }))
      }
      error={start.error}
      buttons={
        <button className="button primary" disabled={start.isPending}>
          Start the final
        </button>
      }
    >
      <div className="fields">
        <Field label="Matches in the final" hint="A tournament of the entries, on new seeds">
          <input name="matches" type="number" placeholder="200 for each pairing" />
        </Field>
      </div>
    </Form>
  );
}

export function ContestCard({ ladder }: { ladder: Ladder }) {
  const { name, closed, hasRules, final } = ladder;
  const { isAdmin } = useCaller();
  const terms = describeContest(ladder);
  if (terms.length === 0 && !hasRules) return null;
  const links = (
    <div className="row">
      {hasRules && (
        <Link className="button" to={paths.rules(name)}>
          Rules
        </Link>
      )}
      {final && (
        <Link className="button primary" to={paths.evaluation(final)}>
          See the final
        </Link>
      )}
    </div>
  );
  return (
    <Card title="Contest" aside={links}>
      {terms.length > 0 && <p>{terms.map((term) => `${term}.`).join(' ')}</p>}
      {final && (
        <p className="note">
          The final decides the contest. The leaderboard below is the ladder’s.
        </p>
      )}
      {closed && !final && isAdmin && <StartFinal ladder={ladder} />}
    </Card>
  );
}
