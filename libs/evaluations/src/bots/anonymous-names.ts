// What stands in an evaluation where a deleted bot's name and words were.

import {
  ERASED,
  anonymousName,
  tellApart,
  type Entrant,
  type EvaluationSpec,
  type Fault,
} from '@ludus/contracts';
import { versionOf, type Deletion } from '@ludus/store';
import { hash } from 'node:crypto';

/** In place of a worker's words, which may name a deleted bot or quote its output. */
export const WORKERS_FAILED = 'workers failed on it, beside a bot that has since been deleted';

/** Each label that changes, and what it becomes. */
export type Labels = ReadonlyMap<string, string>;

/** Its kind and turn are part of the result. */
export const withoutWords = <Full extends Fault>(fault: Full): Full => ({
  ...fault,
  message: ERASED,
  source: undefined,
});

export const isVersionOf = ({ name }: Deletion, { bot }: Entrant) => versionOf(bot).name === name;

/** Each of the `old` names gets the first of its candidates that no other has. */
export function rename(
  all: readonly string[],
  old: ReadonlyMap<string, [string, ...string[]]>,
): Labels {
  const staying = [...new Set(all)].filter((name) => !old.has(name));
  const names = tellApart([...staying.map((name) => [name] as const), ...old.values()]);
  return new Map([...old.keys()].map((name, at) => [name, names[staying.length + at] ?? '']));
}

/** `taken` are the labels that the evaluation shows. */
export function labelsFor(
  spec: EvaluationSpec,
  deletion: Deletion,
  taken = spec.entrants.map(({ name }) => name),
): Labels {
  const anonymous = anonymousName(deletion.number);
  const own = spec.entrants.filter((entrant) => isVersionOf(deletion, entrant));
  return rename(
    taken,
    new Map(
      own.map(({ name, bot }) => [name, [anonymous, `${anonymous}@${versionOf(bot).version}`]]),
    ),
  );
}

/** The hash is replaced too, or the same files uploaded again could be taken for this entrant. */
export function anonymousEntrants(
  spec: EvaluationSpec,
  deletion: Deletion,
  labels: Labels,
): Entrant[] {
  const bot = anonymousName(deletion.number);
  return spec.entrants.map((entrant) => {
    const name = labels.get(entrant.name);
    if (name === undefined) return entrant;
    const { runner, seats } = entrant;
    return { name, bot, hash: hash('sha256', name), runner, ...(seats && { seats }) };
  });
}
