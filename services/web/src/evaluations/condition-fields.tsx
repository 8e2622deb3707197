// What the forms of an evaluation and of a ladder share.

import type { GameInfo } from '@ludus/contracts';
import { ILLEGAL_POLICIES } from '@ludus/match';
import { useState } from 'react';
import { Field, FieldError, type Answers } from '../ui/forms.tsx';

function seatsOf(answers: Answers) {
  const text = answers.text('seats');
  if (text === undefined) return undefined;
  const [, min, max] = /^\s*(\d+)\s*(?:(?:[-–]|to)\s*(\d+)\s*)?$/.exec(text) ?? [];
  if (min === undefined || Number(max) < Number(min))
    throw new FieldError('seats', 'must be a number, or a range such as 2-4');
  return max === undefined ? Number(min) : { min: Number(min), max: Number(max) };
}

export function conditionsOf(game: GameInfo, answers: Answers) {
  const options = game.options.flatMap(({ name }) =>
    answers.list(`option ${name}`).map((value) => [name, value] as const),
  );
  return {
    game: game.name,
    options: Object.fromEntries(options),
    seed: answers.number('seed'),
    seats: seatsOf(answers),
    moveMs: answers.number('moveMs'),
    memoryMb: answers.number('memoryMb'),
    onIllegal: answers.text('onIllegal'),
    tc: answers.text('tc'),
    nodes: answers.number('nodes'),
    depth: answers.number('depth'),
    openings: answers.number('openings'),
    referee: answers.text('referee'),
  };
}

/** What the request of every kind of evaluation has. */
export function commonOf(game: GameInfo, answers: Answers) {
  const minutes = answers.number('maxTimeMs');
  return {
    ...conditionsOf(game, answers),
    maxTimeMs: minutes === undefined ? undefined : Math.ceil(60_000 * minutes),
    fresh: answers.text('fresh') !== undefined,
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
      <Field label="Clock" hint="In its place: [MOVES/]BASE[+INC], in seconds">
        <input name="tc" placeholder="none" />
      </Field>
      <Field label="Memory" hint="For each bot, in MB">
        <input name="memoryMb" type="number" placeholder={String(game.defaults.memoryMb)} />
      </Field>
      <Field label="On an illegal move">
        <select name="onIllegal">
          <option value="">as the game has it: {game.defaults.onIllegal}</option>
          {ILLEGAL_POLICIES.map((policy) => (
            <option key={policy}>{policy}</option>
          ))}
        </select>
      </Field>
      {game.engines && (
        <>
          <Field label="Nodes" hint="For each move, in place of a time">
            <input name="nodes" type="number" placeholder="none" />
          </Field>
          <Field label="Depth" hint="For each move, in place of a time">
            <input name="depth" type="number" placeholder="none" />
          </Field>
        </>
      )}
      {!game.outline?.referee && (
        <Field label="Random first moves" hint="For bots that always answer alike">
          <input name="openings" type="number" placeholder="0" />
        </Field>
      )}
      {game.needsReferee && (
        <Field label="Referee" hint="The registered engine that knows the rules">
          <input name="referee" required />
        </Field>
      )}
      {min < max && (
        <Field
          label="Seats"
          hint={`From ${min} to ${max}. A tournament or ladder also takes a range: ${min}-${max}`}
        >
          <input name="seats" placeholder="automatic" />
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
