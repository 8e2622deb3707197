import { InputError, MAX_OPTION_SETS, type JudgeRequest } from '@ludus/contracts';
import { resolveConditions } from '@ludus/evaluations';
import { existsSync } from 'node:fs';
import { conditionsRequest } from '../../../../libs/ludus/src/games/conditions.ts';
import type { ConditionFlags } from '../flags.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';

type Assignment = readonly [key: string, value: string];

/** A file's own name may hold a comma. */
function listed(text: string): string[] {
  const values = existsSync(text) ? [] : text.split(',').flatMap((value) => value.trim() || []);
  return values.length > 0 ? values : [text];
}

/** For each option, its distinct values. Repeating `--set` for one option adds to them. */
function choicesIn(set: readonly Assignment[]): Assignment[][] {
  const valuesByKey = new Map<string, string[]>();
  for (const [given, text] of set) {
    const key = given.toLowerCase();
    valuesByKey.set(key, [...(valuesByKey.get(key) ?? []), ...listed(text)]);
  }
  return [...valuesByKey].map(([key, values]) =>
    [...new Set(values)].map((value) => [key, value] as const),
  );
}

/** The conditions that all games share, and a set for each combination of the options that vary. */
export function conditionsInSets(game: string, flags: ConditionFlags) {
  const choices = choicesIn(flags.set ?? []);
  const count = choices.reduce((product, values) => product * values.length, 1);
  if (count > MAX_OPTION_SETS) {
    throw new InputError(
      `the lists of --set make ${count} combinations, and a judging may have at most ${MAX_OPTION_SETS}`,
    );
  }
  const shared = conditionsRequest(game, {
    ...flags,
    set: choices.filter((values) => values.length === 1).flat(),
  });
  const sets: NonNullable<JudgeRequest['sets']> = choices
    .filter((values) => values.length > 1)
    .reduce<Assignment[][]>(
      (sofar, values) => sofar.flatMap((set) => values.map((value) => [...set, value])),
      [[]],
    )
    .map((set) => ({
      label: set.map((assignment) => assignment.join('=')).join(' '),
      options: conditionsRequest(game, { ...flags, set }).options ?? {},
    }));
  // Every set is resolved now, so that a mistyped value is refused before any upload.
  const [conditions = resolveConditions(requireGame(shared.game), shared)] = sets.map(
    ({ options }) =>
      resolveConditions(requireGame(shared.game), {
        ...shared,
        options: { ...shared.options, ...options },
      }),
  );
  return { request: { ...shared, sets }, conditions };
}
