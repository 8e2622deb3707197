import {
  BUILTIN_PREFIX,
  DEFAULT_LADDER_GOAL,
  LadderName,
  parseInput,
  type GameInfo,
} from '@ludus/contracts';
import { useState } from 'react';
import { useLocation } from 'wouter';
import { api } from '../api/client.ts';
import { useAction } from '../api/hooks.ts';
import { paths } from '../app/paths.ts';
import { Field, submitting, type Answers } from '../ui/forms.tsx';
import { Failure } from '../ui/states.tsx';
import { GoalFields, goalOf } from './goal-fields.tsx';

async function create(game: GameInfo, answers: Answers) {
  const options = game.options.flatMap(({ name }) =>
    answers.list(`option ${name}`).map((value) => [name, value] as const),
  );
  const builtins = answers.text('builtins') === undefined ? [] : game.builtinBots;
  return api().ladders.create({
    name: parseInput(LadderName, answers.text('name'), 'the name'),
    game: game.name,
    bots: builtins.map(({ name }) => BUILTIN_PREFIX + name),
    options: Object.fromEntries(options),
    seed: answers.number('seed'),
    seats: answers.number('seats'),
    moveMs: answers.number('moveMs'),
    ...goalOf(answers),
  });
}

function Settings({ game: { seats, defaults, options } }: { game: GameInfo }) {
  const { min, max } = seats;
  return (
    <details>
      <summary>Settings</summary>
      <div className="fields">
        <GoalFields goal={DEFAULT_LADDER_GOAL} />
        <Field label="Seed">
          <input name="seed" type="number" min="0" placeholder="automatic" />
        </Field>
        <Field label="CPU time for a move" hint="In milliseconds">
          <input name="moveMs" type="number" min="1" placeholder={String(defaults.moveMs)} />
        </Field>
        {min < max && (
          <Field label="Seats" hint={`From ${min} to ${max}`}>
            <input name="seats" type="number" min={min} max={max} placeholder={String(min)} />
          </Field>
        )}
        {options.map(({ name, summary, values, default: standard }) => (
          <Field key={name} label={name} hint={summary}>
            <input name={`option ${name}`} title={values} placeholder={String(standard ?? '')} />
          </Field>
        ))}
      </div>
    </details>
  );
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
    (answers: Answers) => create(game, answers),
    ({ name }) => navigate(paths.ladder(name)),
  );
  return (
    <form className="stack" onSubmit={submitting(action.mutate)}>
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
      <Settings key={game.name} game={game} />
      <Failure error={action.error} />
      <div className="row">
        <button className="button primary" disabled={action.isPending}>
          Create
        </button>
        <button type="button" className="button quiet" onClick={onCancel}>
          Cancel
        </button>
      </div>
    </form>
  );
}
