// Reads from SQL what the running evaluations have yet to play. wanted-slots.ts says who could play it.

import { groupBy, slotSecondsUsed, type Need, type Quotas } from '@ludus/contracts';
import type { CheckRange, EntrantTag, PairingGroup, Store, StoredEvaluation } from '@ludus/store';
import type { KindRegistry, Scheduled } from './kind.ts';

export interface EvaluationBacklog {
  readonly evaluation: Scheduled;
  /** The pairings in each ask the same of a worker. */
  readonly groups: readonly PairingGroup[];
  readonly checks: readonly CheckRange[];
}

/** All that running evaluations have yet to play, queued or not. */
export interface Backlog {
  readonly evaluations: readonly EvaluationBacklog[];
  readonly matches: number;
  /** On one slot. An evaluation counts from its first timed batch on. */
  readonly seconds: number;
  /** Of the oldest running evaluation. Endless ones are left out. */
  readonly ageSeconds: number;
  /** By member, the slot time that is not used up. */
  readonly allowedSeconds: ReadonlyMap<string, number>;
}

export const sumOf = <Item>(items: readonly Item[], value: (item: Item) => number) =>
  items.reduce((sum, item) => sum + value(item), 0);

/** None where all of its bots ask the same of a worker, as in most evaluations. */
function tagsOf({ number, spec }: StoredEvaluation): EntrantTag[] {
  const nameOf = ({ runner, language }: Need) => `${runner} ${language ?? ''}`;
  const names = spec.entrants.map(nameOf);
  const distinct = [...new Set(names)];
  if (distinct.length < 2) return [];
  return names.map((name, entrant) => [number, entrant, 2 ** distinct.indexOf(name)]);
}

const byEvaluation = <Row extends { evaluation: number }>(rows: readonly Row[]) =>
  groupBy(rows, ({ evaluation }) => evaluation);

/** On average over the samples that are left, or else over the groups. */
function paceOf(groups: readonly PairingGroup[]): number {
  const timed = groups.flatMap(({ sampleMs, samplesLeft }) =>
    sampleMs === null ? [] : { sampleMs, samplesLeft },
  );
  const left = sumOf(timed, ({ samplesLeft }) => samplesLeft);
  return sumOf(
    timed,
    ({ sampleMs, samplesLeft }) => sampleMs * (left > 0 ? samplesLeft / left : 1 / timed.length),
  );
}

function secondsOf({ evaluation: { planned, played }, groups }: EvaluationBacklog): number {
  if (played === 0) return 0;
  const samplesPerMatch = sumOf(groups, ({ samplesPlayed }) => samplesPlayed) / played;
  return ((planned - played) * samplesPerMatch * paceOf(groups)) / 1000;
}

async function loadAllowances(store: Store, running: readonly StoredEvaluation[], quotas: Quotas) {
  const owners = [...new Set(running.flatMap(({ owner }) => owner ?? []))];
  const allowed = new Map(owners.map((owner) => [owner, quotas.memberSlotSeconds]));
  for (const use of await store.slotTime.of(owners))
    allowed.set(use.owner, Math.max(0, quotas.memberSlotSeconds - slotSecondsUsed(use, quotas)));
  return allowed;
}

/** In four queries, however many evaluations run. */
export async function loadBacklog(
  store: Store,
  kinds: KindRegistry,
  quotas: Quotas,
): Promise<Backlog> {
  const running = await store.evaluations.running();
  const groups = byEvaluation(await store.workLeft.pairingGroups(running.flatMap(tagsOf)));
  const checks = byEvaluation(await store.workLeft.checks());
  const evaluations: EvaluationBacklog[] = [];
  let oldest = Infinity;
  for (const row of running) {
    const evaluation = await kinds.open(store, row);
    const { number, kind, createdAt } = evaluation;
    evaluations.push({
      evaluation,
      groups: groups.get(number) ?? [],
      checks: checks.get(number) ?? [],
    });
    if (kind.schedule !== 'endless') oldest = Math.min(oldest, createdAt);
  }
  return {
    evaluations,
    matches: sumOf(running, ({ planned, played }) => planned - played),
    seconds: sumOf(evaluations, secondsOf),
    ageSeconds: Math.max(0, Date.now() - oldest) / 1000,
    allowedSeconds: await loadAllowances(store, running, quotas),
  };
}
