import {
  BUILTIN_PREFIX,
  DEFAULT_LADDER_GOAL,
  LadderRequest,
  type GameInfo,
} from '@ludus/contracts';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { ConditionFields, conditionsOf } from '../evaluations/condition-fields.tsx';
import { Field, Form, type Answers } from '../ui/forms.tsx';
import { GoalFields, goalOf } from './goal-fields.tsx';

function requestOf(game: GameInfo, answers: Answers): LadderRequest {
  const builtins = answers.text('builtins') === undefined ? [] : game.builtinBots;
  return answers.check(LadderRequest, {
    name: answers.text('name'),
    bots: builtins.map(({ name }) => BUILTIN_PREFIX + name),
    ...conditionsOf(game, answers),
    ...goalOf(answers),
  });
}

interface NewLadderProps {
  readonly games: readonly GameInfo[];
  readonly first: GameInfo;
  readonly onCancel: () => void;
}

export function NewLadder({ games, first, onCancel }: NewLadderProps) {
  const [, navigate] = useLocation();
  const [gameName, setGameName] = useState(first.name);
  const game = games.find(({ name }) => name === gameName) ?? first;
  const action = useAction(
    (request: LadderRequest) => api().ladders.create(request),
    ({ name }) => navigate(paths.ladder(name)),
  );
  return (
    <Form
      onSubmit={(answers) => action.mutate(requestOf(game, answers))}
      error={action.error}
      buttons={
        <>
          <button className="button primary" disabled={action.isPending}>
            Create
          </button>
          <button type="button" className="button quiet" onClick={onCancel}>
            Cancel
          </button>
        </>
      }
    >
      <div className="columns">
        <Field label="Name" hint="Letters, digits, dots, dashes and underscores">
          <input name="name" required autoFocus maxLength={64} placeholder="spring-contest" />
        </Field>
        <Field label="Game" hint={game.summary}>
          <select value={game.name} onChange={({ target }) => setGameName(target.value)}>
            {games.map(({ name }) => (
              <option key={name}>{name}</option>
            ))}
          </select>
        </Field>
      </div>
      <label className="row">
        <input name="builtins" type="checkbox" defaultChecked /> Start with the built-in bots
      </label>
      <details>
        <summary>Settings</summary>
        <div className="fields">
          <GoalFields goal={DEFAULT_LADDER_GOAL} />
          <ConditionFields game={game} />
        </div>
      </details>
    </Form>
  );
}
