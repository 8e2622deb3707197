// What the forms of an evaluation and of a ladder share.

import type { GameInfo } from '@ludus/contracts';
import { useState } from 'react';
import { Field, type Answers } from '../ui/forms.tsx';

export function conditionsOf(game: GameInfo, answers: Answers) {
  const options = game.options.flatMap(({ name }) =>
    answers.list(`option ${name}`).map((value) => [name, value] as const),
  );
  return {
    game: game.name,
    options: Object.fromEntries(options),
    seed: answers.number('seed'),
    seats: answers.number('seats'),
    moveMs: answers.number('moveMs'),
  };
}

export function ConditionFields({ game }: { game: GameInfo }) {
  const { min, max } = game.seats;
  return (
    <>
      <Field label="Seed">
        <input name="seed" type="number" placeholder="automatic" />
      </Field>
      <Field label="CPU time for a move" hint="In milliseconds">
        <input name="moveMs" type="number" placeholder={String(game.defaults.moveMs)} />
      </Field>
      {min < max && (
        <Field label="Seats" hint={`From ${min} to ${max}`}>
          <input name="seats" type="number" min={min} max={max} placeholder="automatic" />
        </Field>
      )}
      {game.options.map(({ name, summary, values, default: standard }) => (
        <Field key={`${game.name} ${name}`} label={name} hint={summary}>
          <input name={`option ${name}`} title={values} placeholder={String(standard ?? '')} />
        </Field>
      ))}
    </>
  );
}

/** Which game is chosen, and the field to choose it in. `games` has at least the bundled ones. */
export function useGameField(games: readonly GameInfo[], preset?: string | null) {
  const [chosen, setChosen] = useState(preset);
  const game = games.find(({ name }) => name === chosen) ?? games[0];
  if (!game) throw new Error('the server has no games');
  const field = (
    <Field label="Game" hint={game.summary}>
      <select value={game.name} onChange={({ target }) => setChosen(target.value)}>
        {games.map(({ name }) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </Field>
  );
  return [game, field] as const;
}
