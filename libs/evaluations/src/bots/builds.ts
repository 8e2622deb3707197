// Every evaluation begins with a check of its bots, and each version keeps what its last check said.
// A check that a user asks for is an evaluation of one bot and no matches. It is listed and counted
// like any other while it runs, and is deleted when its report comes.

import type { BotVersion, Build, BuildState, CheckedVersion, Report } from '@ludus/contracts';
import { versionOf, type Lease, type Store, type StoredEvaluation } from '@ludus/store';
import { botsOfCheck } from '../scheduling/lanes.ts';

type Key = Pick<BotVersion, 'game' | 'name' | 'version'>;

const keyOf = ({ game, name, version }: Key) => `${game} ${version} ${name}`;

export async function keepBuilds(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  report: Extract<Report, { kind: 'checked' }>,
): Promise<void> {
  const checks = report.checks ?? report.builds ?? [];
  const builds = botsOfCheck(evaluation, lease).flatMap(({ bot }, index) => {
    const [key, check] = [{ game: evaluation.game, ...versionOf(bot) }, checks[index]];
    return check && key.version > 0 ? { key, ...check } : [];
  });
  // In one order, or two evaluations of the same bots could each wait for a row that the other holds.
  builds.sort((one, other) => (keyOf(one.key) < keyOf(other.key) ? -1 : 1));
  for (const { key, problem, buildOutput } of builds)
    await store.builds.save(key, problem !== null, problem ?? buildOutput);
}

function stateOf(isWaiting: boolean, last: { broken: number } | undefined): BuildState {
  if (isWaiting) return 'waiting';
  if (!last) return 'unchecked';
  return last.broken ? 'broken' : 'built';
}

export async function withBuildStates(
  store: Store,
  versions: readonly BotVersion[],
): Promise<CheckedVersion[]> {
  const distinct = (field: 'game' | 'name') => [...new Set(versions.map((each) => each[field]))];
  const [games, names] = [distinct('game'), distinct('name')];
  // In this order, because a check turns into an outcome.
  const checks = await store.builds.checksOf(games, names);
  const outcomes = await store.builds.outcomesOf(games, names);
  const waiting = new Set(checks.filter(({ status }) => status === 'running').map(keyOf));
  const last = new Map(outcomes.map((outcome) => [keyOf(outcome), outcome]));
  return versions.map((version) => ({
    ...version,
    build: stateOf(waiting.has(keyOf(version)), last.get(keyOf(version))),
  }));
}

/** Those that wait for a worker, or that no worker could carry out. */
export async function checksOf(store: Store, { game, name, version }: Key) {
  return (await store.builds.checksOf([game], [name])).filter((each) => each.version === version);
}

export async function buildOf(store: Store, version: Key): Promise<Build> {
  const checks = await checksOf(store, version);
  const last = await store.builds.find(version);
  const isWaiting = checks.some(({ status }) => status === 'running');
  return {
    state: stateOf(isWaiting, last),
    output: last?.output ?? checks.at(-1)?.error ?? '',
    checkedAt: last ? new Date(last.checkedAt).toISOString() : null,
  };
}
