// What the command and the web app both need to start a judging.

import * as z from 'zod';
import type { LanguageName } from './bots.ts';
import { InputError } from './errors.ts';
import { MAX_OPTION_SETS, type PassMark } from './evaluations.ts';
import { Text } from './paging.ts';

export const DEFAULT_PASS_MARK: PassMark = { wins: 3, games: 5 };

/** A student who is called like a registered bot must not become its latest version. */
export const CLASS_PREFIX = 'submissions/';

export const SubmissionsQuery = z.object({ game: Text });
export type SubmissionsQuery = z.infer<typeof SubmissionsQuery>;

export interface RegisteredSubmission {
  readonly name: string;
  /** The version that it has become. */
  readonly bot: string;
  readonly language: LanguageName;
  /** It is a process, so a worker must have its language. */
  readonly needsToolchain: boolean;
}

/** It fails for this reason, and plays no game. */
export interface UnreadSubmission {
  readonly name: string;
  readonly problem: string;
}

export type TakenSubmission = RegisteredSubmission | UnreadSubmission;

/** The answer to a class's upload has the total, and then each submission. An error ends it early. */
export type SubmissionsLine = { total: number } | TakenSubmission | { error: string };

export type Assignment = readonly [key: string, value: string];

/** The values in a list such as `map00, map01`. */
export function splitValues(text: string): string[] {
  const values = text.split(',').flatMap((value) => value.trim() || []);
  return values.length > 0 ? values : [text];
}

/** The options that all games share, and a set for each combination of those that have several values. */
export function combineOptions(given: readonly (readonly [key: string, values: string[]])[]) {
  const valuesByKey = new Map<string, string[]>();
  for (const [name, values] of given) {
    const key = name.toLowerCase();
    valuesByKey.set(key, [...(valuesByKey.get(key) ?? []), ...values]);
  }
  const choices = [...valuesByKey].map(([key, values]) =>
    [...new Set(values)].map((value): Assignment => [key, value]),
  );
  const count = choices.reduce((product, values) => product * values.length, 1);
  if (count > MAX_OPTION_SETS) {
    throw new InputError(
      `the lists of options make ${count} combinations, and a judging may have at most ${MAX_OPTION_SETS}`,
    );
  }
  const sets = choices
    .filter((values) => values.length > 1)
    .reduce<Assignment[][]>(
      (sofar, values) => sofar.flatMap((set) => values.map((value) => [...set, value])),
      [[]],
    )
    .map((set) => ({ label: set.map((assignment) => assignment.join('=')).join(' '), set }));
  return { shared: choices.filter((values) => values.length === 1).flat(), sets };
}
