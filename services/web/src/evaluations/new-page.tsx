import {
  CompareRequest,
  DEFAULT_TUNING_MATCHES,
  EvaluationRequest,
  TuneRequest,
  type Evaluation,
  type GameInfo,
} from '@ludus/contracts';
import { Fragment, useState } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { SignInNotice, useCallerInfo } from '../account/caller.tsx';
import { api } from '../api/client.ts';
import { useAction, useGames, useIdempotencyKeys, useVersions } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Field, FieldError, Form, type Answers } from '../ui/forms.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Fetched, Loading } from '../ui/states.tsx';
import { ComparisonBots, TournamentBots, TuningBots } from './bot-fields.tsx';
import { ConditionFields, commonOf, useGameField } from './condition-fields.tsx';
import { JudgingFields, judgingOf } from './judging-fields.tsx';
import { KINDS } from './kinds.ts';
import { TEST_FIELDS, testOf } from './test-fields.tsx';

function tournamentOf(game: GameInfo, answers: Answers): EvaluationRequest {
  const bots = answers.list('bots');
  const isForOne = game.seats.max === 1;
  if (bots.length < (isForOne ? 1 : 2))
    throw new FieldError('bots', isForOne ? 'choose a bot' : 'choose at least two bots');
  const request = { ...commonOf(game, answers), bots, matches: answers.number('matches') };
  return answers.check(EvaluationRequest, request);
}

function comparisonOf(game: GameInfo, answers: Answers): CompareRequest {
  return answers.check(CompareRequest, {
    ...commonOf(game, answers),
    ...testOf(answers),
    candidate: answers.text('candidate'),
    baseline: answers.text('baseline'),
    against: answers.list('against'),
  });
}

function tuningOf(game: GameInfo, answers: Answers): TuneRequest {
  const bot = answers.text('bot');
  if (bot === undefined) throw new FieldError('bot', 'choose or upload a bot that has parameters');
  return answers.check(TuneRequest, {
    ...commonOf(game, answers),
    ...testOf(answers),
    bot,
    against: answers.list('against'),
    matches: answers.number('matches'),
  });
}

type KeyFor = ReturnType<typeof useIdempotencyKeys>;

/** The kinds that can be started here. `prepare` checks the answers, and returns what sends them. */
const FORMS = {
  compare: {
    hint: 'Plays until it can say whether one bot is stronger than another.',
    hintForOne:
      'Plays both on the same seeds or cases, until it can say whether one scores better.',
    Bots: ComparisonBots,
    settings: TEST_FIELDS,
    prepare(game: GameInfo, answers: Answers, keyFor: KeyFor) {
      const request = comparisonOf(game, answers);
      return () => api().compare(request, keyFor(request));
    },
  },
  tournament: {
    hint: 'Every bot meets every other, and gets an Elo rating.',
    hintForOne: 'Every bot plays the same seeds or cases, and gets a mean score.',
    Bots: TournamentBots,
    settings: (
      <Field label="Matches in all">
        <input name="matches" type="number" placeholder="200 a pairing" />
      </Field>
    ),
    prepare(game: GameInfo, answers: Answers, keyFor: KeyFor) {
      const request = tournamentOf(game, answers);
      return () => api().submit(request, keyFor(request));
    },
  },
  judge: {
    hint: 'Gives each submission of a class a pass or a fail.',
    hintForOne: 'Gives each submission of a class a pass or a fail, by its score.',
    Bots: JudgingFields,
    settings: (
      <p className="note whole-row">
        An option of the game may be a list, such as map00,map01. A bot must then pass with each
        value.
      </p>
    ),
    prepare(game: GameInfo, answers: Answers, keyFor: KeyFor) {
      const request = judgingOf(game, answers);
      return () => api().judge(request, keyFor(request));
    },
  },
  tune: {
    hint: "Searches a bot's parameters, then compares the values found with its own.",
    hintForOne: "Searches a bot's parameters for a better score, then tests the values found.",
    Bots: TuningBots,
    settings: (
      <>
        <Field label="Matches of the search">
          <input name="matches" type="number" placeholder={`${DEFAULT_TUNING_MATCHES}`} />
        </Field>
        {TEST_FIELDS}
      </>
    ),
    prepare(game: GameInfo, answers: Answers, keyFor: KeyFor) {
      const request = tuningOf(game, answers);
      return () => api().tune(request, keyFor(request));
    },
  },
};
type Kind = keyof typeof FORMS;

function NewEvaluation({ games }: { games: readonly GameInfo[] }) {
  const [, navigate] = useLocation();
  const [preset] = useSearchParams();
  const [kind, setKind] = useState<Kind>('compare');
  const form = FORMS[kind];
  const [game, gameField] = useGameField(games, preset.get('game'));
  const versions = useVersions(game.name);
  const keyFor = useIdempotencyKeys();
  const action = useAction(
    (start: () => Promise<Evaluation>) => start(),
    ({ id }) => navigate(paths.evaluation(id)),
  );
  return (
    <Form
      className="evaluation-form"
      onSubmit={(answers) => action.mutate(form.prepare(game, answers, keyFor))}
      error={action.error}
      buttons={
        <button className="button primary" disabled={action.isPending || !versions.data}>
          Start
        </button>
      }
    >
      <SignInNotice to="start an evaluation" />
      <fieldset className="stack">
        <legend>Kind</legend>
        <div className="row">
          {(Object.keys(FORMS) as Kind[]).map((each) => (
            <label key={each} className="choice">
              <input
                type="radio"
                name="kind"
                checked={kind === each}
                onChange={() => setKind(each)}
              />
              {KINDS[each].name}
            </label>
          ))}
          <span className="note">{game.seats.max === 1 ? form.hintForOne : form.hint}</span>
        </div>
      </fieldset>
      {gameField}
      <Fetched query={versions}>
        {(all) => <form.Bots key={game.name} game={game} versions={all} />}
      </Fetched>
      <details>
        <summary>Settings</summary>
        <div className="stack">
          <div className="fields">
            <Fragment key={kind}>{form.settings}</Fragment>
            <ConditionFields game={game} />
            <Field label="Stop after" hint="In minutes. It can be resumed">
              <input name="maxTimeMs" type="number" step="any" placeholder="no limit" />
            </Field>
          </div>
          <label className="row">
            <input name="fresh" type="checkbox" /> Play matches again that are stored already
          </label>
        </div>
      </details>
    </Form>
  );
}

export function NewEvaluationPage() {
  const games = useGames();
  // The bots that are chosen at first depend on who asks.
  const isKnown = !useCallerInfo().isPending;
  return (
    <Page title="New evaluation" crumbs={[{ label: 'Evaluations', to: paths.evaluations }]}>
      <Card>
        <Fetched query={games}>
          {(all) => (isKnown ? <NewEvaluation games={all} /> : <Loading />)}
        </Fetched>
      </Card>
    </Page>
  );
}
