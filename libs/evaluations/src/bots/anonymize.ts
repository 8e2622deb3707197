// Takes a bot's name, parameters and words out of what one evaluation stores about itself. Entrants and
// pairings keep their numbers, and nothing is counted or fitted again.

import {
  ERASED,
  anonymousName,
  tellApart,
  type Entrant,
  type EvaluationSpec,
  type Fault,
  type SetAside,
  type Summary,
} from '@ludus/contracts';
import { versionOf, type Deletion, type Store, type StoredEvaluation } from '@ludus/store';
import { hash } from 'node:crypto';
import { rosterOf } from '../kinds/ladder/roster.ts';
import { parseTally } from '../scoring/tally.ts';
import { Search } from '../kinds/tuning/search.ts';
import { deletedIn, pairingsOf } from './unplayable.ts';

/** In place of a worker's words, which may name a deleted bot or quote its output. */
const WORKERS_FAILED = 'workers failed on it, beside a bot that has since been deleted';

/** Each label that changes, and what it becomes. */
type Labels = ReadonlyMap<string, string>;

/** Its kind and turn are part of the result. */
export const withoutWords = <Full extends Fault>(fault: Full): Full => ({
  ...fault,
  message: ERASED,
  source: undefined,
});

export const isVersionOf = ({ name }: Deletion, { bot }: Entrant) => versionOf(bot).name === name;

/** Each of the `old` names gets the first of its candidates that no other has. */
function rename(all: readonly string[], old: ReadonlyMap<string, [string, ...string[]]>): Labels {
  const staying = [...new Set(all)].filter((name) => !old.has(name));
  const names = tellApart([...staying.map((name) => [name] as const), ...old.values()]);
  return new Map([...old.keys()].map((name, at) => [name, names[staying.length + at] ?? '']));
}

function labelsFor(spec: EvaluationSpec, deletion: Deletion): Labels {
  const anonymous = anonymousName(deletion.number);
  const own = spec.entrants.filter((entrant) => isVersionOf(deletion, entrant));
  return rename(
    [...spec.entrants.map(({ name }) => name), ...(spec.kind === 'judge' ? spec.submissions : [])],
    new Map(
      own.map(({ name, bot }) => [name, [anonymous, `${anonymous}@${versionOf(bot).version}`]]),
    ),
  );
}

/** The hash is replaced too, or the same files uploaded again could be taken for this entrant. */
function anonymousEntrants(spec: EvaluationSpec, deletion: Deletion): Entrant[] {
  const [bot, labels] = [anonymousName(deletion.number), labelsFor(spec, deletion)];
  return spec.entrants.map((entrant) => {
    const name = labels.get(entrant.name);
    if (name === undefined) return entrant;
    const { runner, seats } = entrant;
    return { name, bot, hash: hash('sha256', name), runner, ...(seats && { seats }) };
  });
}

function anonymousSpec(spec: EvaluationSpec, deletion: Deletion, labels: Labels): EvaluationSpec {
  const entrants = anonymousEntrants(spec, deletion);
  if (spec.kind === 'judge') {
    const submissions = spec.submissions.map((name) => labels.get(name) ?? name);
    return { ...spec, entrants, submissions };
  }
  if (spec.kind !== 'tune') return { ...spec, entrants };
  const closing = { ...spec.closing, entrants: anonymousEntrants(spec.closing, deletion) };
  const isTuned = entrants[0] !== spec.entrants[0];
  return { ...spec, entrants, closing, parameters: isTuned ? [] : spec.parameters };
}

/** An error may name the bot, or quote its compiler. Another bot's refusal stands. */
function anonymousError({ status, error }: StoredEvaluation, labels: Labels): string | null {
  if (error === null) return null;
  if (status !== 'rejected') return WORKERS_FAILED;
  const [, culprit] = [...labels].find(([old]) => error.startsWith(`bot "${old}": `)) ?? [];
  return culprit === undefined ? error : `bot "${culprit}": ${ERASED}`;
}

function anonymousSetAside(entries: readonly SetAside[], labels: Labels): SetAside[] {
  return entries.map((entry) =>
    entry.bots.some((bot) => labels.has(bot))
      ? { ...entry, bots: entry.bots.map((bot) => labels.get(bot) ?? bot), reason: WORKERS_FAILED }
      : entry,
  );
}

/** A summary names a bot only under these two keys, at whatever depth. */
function anonymousSummary(summary: Summary, labels: Labels): Summary {
  const renamed = JSON.parse(JSON.stringify(summary), (key, value: unknown) =>
    (key === 'bot' || key === 'opponent') && typeof value === 'string'
      ? (labels.get(value) ?? value)
      : value,
  ) as Summary;
  const { setAside } = summary;
  return { ...renamed, ...(setAside && { setAside: anonymousSetAside(setAside, labels) }) };
}

/** The names that versions share on a ladder are in its state. */
async function anonymousRoster(store: Store, evaluation: StoredEvaluation, deletion: Deletion) {
  const roster = rosterOf(evaluation);
  const { members } = roster.state;
  const own = members.filter((member) => isVersionOf(deletion, roster.botOf(member)));
  const names = rename(
    members.map(({ name }) => name),
    new Map(own.map(({ name }) => [name, [anonymousName(deletion.number)]])),
  );
  for (const entrant of (await store.ladders.problems(evaluation.number)).keys()) {
    const member = roster.member(entrant);
    const isBuildProblem = member.membership === 'aside' && member.strikes === 0;
    if (own.includes(member)) await store.ladders.setProblem(evaluation.number, entrant, ERASED);
    else if (!isBuildProblem)
      await store.ladders.setProblem(evaluation.number, entrant, WORKERS_FAILED);
  }
  return JSON.stringify({
    ...roster.state,
    members: members.map((member) =>
      own.includes(member) ? { ...member, name: names.get(member.name) } : member,
    ),
  });
}

async function eraseChecks(store: Store, { number, spec }: StoredEvaluation, labels: Labels) {
  if (spec.kind !== 'judge') return;
  for (const [submission, name] of spec.submissions.entries()) {
    if (!labels.has(name)) continue;
    const [check] = (await store.results.findChecks(number, submission, submission + 1)).values();
    if (!check) continue;
    const problem = check.problem === null ? null : ERASED;
    await store.results.replaceCheck(number, submission, { problem, buildOutput: '' });
  }
}

/** Within a transaction on the evaluation. */
export async function renameBot(
  store: Store,
  evaluation: StoredEvaluation,
  deletion: Deletion,
): Promise<void> {
  const { id, number, spec, setAside } = evaluation;
  const labels = labelsFor(spec, deletion);
  const stored = await store.evaluations.findWithSummary(id);
  if (!stored || labels.size === 0) return;
  await eraseChecks(store, evaluation, labels);
  await store.evaluations.update(number, {
    spec: anonymousSpec(spec, deletion, labels),
    error: anonymousError(evaluation, labels),
    setAside: anonymousSetAside(setAside, labels),
    ...(spec.kind === 'ladder' && { state: await anonymousRoster(store, evaluation, deletion) }),
  });
  await store.evaluations.saveSummary(
    number,
    anonymousSummary(stored.summary, labels),
    stored.stale,
  );
}

async function eraseFromPairings(store: Store, number: number, deleted: ReadonlySet<number>) {
  for (const pairing of (await pairingsOf(store, number, deleted)).values()) {
    const isGone = pairing.members.map((entrant) => deleted.has(entrant));
    const tally = parseTally(pairing.tally);
    for (const { firstFault, firstByKind = {} } of tally.members.filter((_, at) => isGone[at])) {
      for (const first of [firstFault, ...Object.values(firstByKind)])
        if (first) first.fault = withoutWords(first.fault);
    }
    const parameters = pairing.setup.parameters?.map((values, at) => (isGone[at] ? {} : values));
    await store.erasure.savePairing({
      ...pairing,
      setup: { ...pairing.setup, ...(parameters && { parameters }) },
      tally: pairing.tally && JSON.stringify(tally),
    });
  }
}

/**
 * Within a transaction on the evaluation. Takes its deleted bots' faults and values out of all that was summed
 * from their matches.
 */
export async function eraseFromSums(store: Store, id: string): Promise<void> {
  const evaluation = await store.evaluations.findWithSummary(id);
  if (!evaluation) return;
  const { number, spec, state, summary, stale } = evaluation;
  const deleted = deletedIn(evaluation);
  await eraseFromPairings(store, number, deleted);

  const labels = new Set([...deleted].map((entrant) => spec.entrants[entrant]?.name));
  for (const standing of summary.standings.filter(({ bot }) => labels.has(bot)))
    standing.firstFault &&= withoutWords(standing.firstFault);
  if (spec.kind === 'tune' && deleted.has(0)) {
    const search = new Search(spec, state);
    search.erase(withoutWords);
    await store.evaluations.update(number, { state: search.toText() });
    summary.tuning = search.describe();
  }
  await store.evaluations.saveSummary(number, summary, stale);
}
