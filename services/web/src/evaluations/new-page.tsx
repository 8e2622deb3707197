import {
  Hypotheses,
  InputError,
  parseInput,
  type Evaluation,
  type GameInfo,
} from '@ludus/contracts';
import { useState } from 'react';
import { useLocation, useSearchParams } from 'wouter';
import { SignInNotice } from '../account/sign-in-notice.tsx';
import { api } from '../api/client.ts';
import { useAction, useGames, useVersions } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Field, submitting, type Answers } from '../ui/forms.tsx';
import { Card, Page } from '../ui/page.tsx';
import { Failure, Fetched } from '../ui/states.tsx';
import { ComparisonBots, TournamentBots } from './bot-fields.tsx';

const KINDS = {
  compare: ['Comparison', 'Plays until it can say whether one bot is stronger than another.'],
  tournament: ['Tournament', 'Every bot meets every other, and gets an Elo rating.'],
} as const;
type Kind = keyof typeof KINDS;

async function start(kind: Kind, game: GameInfo, answers: Answers): Promise<Evaluation> {
  const options = game.options.flatMap(({ name }) =>
    answers.list(`option ${name}`).map((value) => [name, value] as const),
  );
  const common = {
    game: game.name,
    options: Object.fromEntries(options),
    seed: answers.number('seed'),
    seats: answers.number('seats'),
    moveMs: answers.number('moveMs'),
    fresh: answers.text('fresh') !== undefined,
  };
  if (kind === 'tournament') {
    const bots = answers.list('bots');
    if (bots.length < 2) throw new InputError('choose at least two bots');
    return api().submit({ ...common, bots, matches: answers.number('matches') });
  }
  const given = Object.fromEntries(['elo0', 'elo1'].map((name) => [name, answers.number(name)]));
  return api().compare({
    ...common,
    candidate: answers.text('candidate') ?? '',
    baseline: answers.text('baseline'),
    against: answers.list('against'),
    test: parseInput(Hypotheses, given, 'the test'),
    maxMatches: answers.number('matches'),
  });
}

function Settings({ kind, game }: { kind: Kind; game: GameInfo }) {
  const { min, max } = game.seats;
  return (
    <details>
      <summary>Settings</summary>
      <div className="stack">
        <div className="fields">
          {kind === 'compare' && (
            <>
              <Field label="Lead that is too small" hint="In normalized Elo">
                <input name="elo0" type="number" step="any" placeholder="0" />
              </Field>
              <Field label="Lead to detect" hint="A larger one takes fewer matches">
                <input name="elo1" type="number" step="any" placeholder="20" />
              </Field>
            </>
          )}
          <Field label={kind === 'compare' ? 'Most matches' : 'Matches in all'}>
            <input
              name="matches"
              type="number"
              min="1"
              placeholder={kind === 'compare' ? 'as the test needs' : '200 a pairing'}
            />
          </Field>
          <Field label="Seed">
            <input name="seed" type="number" min="0" placeholder="automatic" />
          </Field>
          <Field label="CPU time for a move" hint="In milliseconds">
            <input name="moveMs" type="number" min="1" placeholder={String(game.defaults.moveMs)} />
          </Field>
          {min < max && (
            <Field label="Seats" hint={`From ${min} to ${max}`}>
              <input name="seats" type="number" min={min} max={max} />
            </Field>
          )}
          {game.options.map(({ name, summary, values, default: standard }) => (
            <Field key={`${game.name} ${name}`} label={name} hint={summary}>
              <input name={`option ${name}`} title={values} placeholder={String(standard ?? '')} />
            </Field>
          ))}
        </div>
        <label className="row">
          <input name="fresh" type="checkbox" /> Play matches again that are stored already
        </label>
      </div>
    </details>
  );
}

function Form({ games, first }: { games: readonly GameInfo[]; first: GameInfo }) {
  const [, navigate] = useLocation();
  const [preset] = useSearchParams();
  const [kind, setKind] = useState<Kind>('compare');
  const [gameName, setGameName] = useState(preset.get('game'));
  const game = games.find(({ name }) => name === gameName) ?? first;
  const versions = useVersions(game.name);
  const action = useAction(
    (answers: Answers) => start(kind, game, answers),
    ({ id }) => navigate(paths.evaluation(id)),
  );
  return (
    <form className="stack evaluation-form" onSubmit={submitting(action.mutate)}>
      <SignInNotice to="start an evaluation" />
      <fieldset className="stack">
        <legend>Kind</legend>
        <div className="row">
          {(Object.keys(KINDS) as Kind[]).map((each) => (
            <label key={each} className="choice">
              <input
                type="radio"
                name="kind"
                checked={kind === each}
                onChange={() => setKind(each)}
              />
              {KINDS[each][0]}
            </label>
          ))}
          <span className="note">{KINDS[kind][1]}</span>
        </div>
      </fieldset>
      <Field label="Game" hint={game.summary}>
        <select value={game.name} onChange={({ target }) => setGameName(target.value)}>
          {games.map(({ name }) => (
            <option key={name}>{name}</option>
          ))}
        </select>
      </Field>
      <Fetched query={versions}>
        {(registered) =>
          kind === 'compare' ? (
            <ComparisonBots
              key={game.name}
              game={game}
              versions={registered}
              preset={preset.get('candidate')}
            />
          ) : (
            <TournamentBots key={game.name} game={game} versions={registered} />
          )
        }
      </Fetched>
      <Settings kind={kind} game={game} />
      <Failure error={action.error} />
      <div>
        <button className="button primary" disabled={action.isPending || !versions.data}>
          Start
        </button>
      </div>
    </form>
  );
}

export function NewEvaluationPage() {
  const games = useGames();
  return (
    <Page title="New evaluation" crumbs={[{ label: 'Evaluations', to: paths.evaluations }]}>
      <Card>
        <Fetched query={games}>{(all) => all[0] && <Form games={all} first={all[0]} />}</Fetched>
      </Card>
    </Page>
  );
}
