import {
  InputError,
  MAX_OPTION_SETS,
  type ConditionsRequest,
  type JudgeRequest,
} from '@ludus/contracts';
import { resolveConditions } from '@ludus/evaluations';
import type { GameFacts } from '@ludus/games';
import { describeValues, findOption, parseValue } from '@ludus/match';
import { existsSync } from 'node:fs';
import { readOptionFile } from '../option-file.ts';
import { LimitFields, type ConditionFields, type JudgeFields } from '../requests.ts';
import type { GivenCases } from './cases.ts';

/** A path becomes its file's text, which travels with the conditions: no server opens a path. */
function withFileRead({ rules }: GameFacts, key: string, value: string): string {
  const [name, spec] = findOption(rules.options, key) ?? [];
  if (spec?.kind !== 'file' || parseValue(spec, value) !== undefined) return value;
  const file = readOptionFile(value);
  if ('problem' in file) {
    throw new InputError(
      `${rules.name}: option "${name ?? key}" must be ${describeValues(spec)}, and "${value}" cannot be read: ${file.problem}`,
    );
  }
  const checked = spec.normalise(file.text);
  if ('problem' in checked) throw new InputError(`${value}: ${checked.problem}`);
  // Which name stands for which text depends on the dialect, which the bots may have yet to decide.
  return spec.names.includes(checked.value) ? `${file.text}\n` : checked.value;
}

const optionsIn = (game: GameFacts, set: readonly Assignment[]) =>
  Object.fromEntries(set.map(([key, value]) => [key, withFileRead(game, key, value)]));

export function conditionsRequest(
  game: GameFacts & GivenCases,
  fields: Omit<ConditionFields, 'game'>,
): ConditionsRequest {
  return {
    game: game.rules.name + (game.hash ? `@${game.hash}` : ''),
    options: optionsIn(game, Object.entries(fields.set ?? {})),
    ...(game.givenCases && { cases: game.givenCases.hash }),
    ...(game.rules.book && { book: game.rules.book.hash }),
    ...LimitFields.parse(fields),
  };
}

type Assignment = readonly [key: string, value: string];

/** A file's own name may hold a comma. */
function listed(text: string): string[] {
  const values = existsSync(text) ? [] : text.split(',').flatMap((value) => value.trim() || []);
  return values.length > 0 ? values : [text];
}

/** For each option, its distinct values. Repeating `--set` for one option adds to them. */
function choicesIn({ set = {} }: JudgeFields): Assignment[][] {
  const valuesByKey = new Map<string, string[]>();
  for (const [given, texts] of Object.entries(set)) {
    const key = given.toLowerCase();
    valuesByKey.set(key, [...(valuesByKey.get(key) ?? []), ...[texts].flat().flatMap(listed)]);
  }
  return [...valuesByKey].map(([key, values]) =>
    [...new Set(values)].map((value) => [key, value] as const),
  );
}

/** The conditions that all games share, and a set for each combination of the options that vary. */
export function conditionsInSets(game: GameFacts & GivenCases, fields: JudgeFields) {
  const choices = choicesIn(fields);
  const count = choices.reduce((product, values) => product * values.length, 1);
  if (count > MAX_OPTION_SETS) {
    throw new InputError(
      `the lists of --set make ${count} combinations, and a judging may have at most ${MAX_OPTION_SETS}`,
    );
  }
  const shared = conditionsRequest(game, {
    ...fields,
    set: Object.fromEntries(choices.filter((values) => values.length === 1).flat()),
  });
  const sets: NonNullable<JudgeRequest['sets']> = choices
    .filter((values) => values.length > 1)
    .reduce<Assignment[][]>(
      (sofar, values) => sofar.flatMap((set) => values.map((value) => [...set, value])),
      [[]],
    )
    .map((set) => ({
      label: set.map((assignment) => assignment.join('=')).join(' '),
      options: optionsIn(game, set),
    }));
  // Every set is resolved now, so that a mistyped value is refused before any upload.
  const [conditions = resolveConditions(game, shared)] = sets.map(({ options }) =>
    resolveConditions(game, { ...shared, options: { ...shared.options, ...options } }),
  );
  return { request: { ...shared, sets }, conditions };
}
