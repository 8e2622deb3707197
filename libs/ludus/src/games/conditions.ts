import {
  InputError,
  combineOptions,
  splitValues,
  type Assignment,
  type ConditionsRequest,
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

/** A file's own name may hold a comma. */
const listed = (text: string) => (existsSync(text) ? [text] : splitValues(text));

/** The conditions that all games share, and a set for each combination of the options that vary. */
export function conditionsInSets(game: GameFacts & GivenCases, fields: JudgeFields) {
  const combined = combineOptions(
    Object.entries(fields.set ?? {}).map(([key, texts]) => [key, [texts].flat().flatMap(listed)]),
  );
  const shared = conditionsRequest(game, { ...fields, set: Object.fromEntries(combined.shared) });
  const sets = combined.sets.map(({ label, set }) => ({ label, options: optionsIn(game, set) }));
  // Every set is resolved now, so that a mistyped value is refused before any upload.
  const [conditions = resolveConditions(game, shared)] = sets.map(({ options }) =>
    resolveConditions(game, { ...shared, options: { ...shared.options, ...options } }),
  );
  return { request: { ...shared, sets }, conditions };
}
