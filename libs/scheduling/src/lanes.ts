import {
  canRun,
  distinctNeeds,
  hasJobFormat,
  hasRules,
  unmetNeeds,
  type Abilities,
  type Entrant,
  type EvaluationSpec,
  type Need,
  type WorkerInfo,
} from '@ludus/contracts';
import { laneOf } from '@ludus/queue';
import type { CheckRange, Lease, NewPairing, Store, StoredEvaluation } from '@ludus/store';
import type { Lengths } from './batch-size.ts';

/** The workers that have one set of capabilities and rules, and so take from one queue. */
export interface Lane extends Abilities {
  readonly name: string;
  readonly slots: number;
  /** The slots of its largest worker. */
  readonly widest: number;
}

/** The part of a lane that one evaluation may fill. */
export interface Share extends Lane, Lengths {
  readonly alone: boolean;
}

export interface Demand {
  /** The names of the lanes that it can use now. */
  readonly lanes: ReadonlySet<string>;
  /** The bots of a job that no lane can run. */
  readonly stranded: readonly Need[] | undefined;
}

export function lanesOf(workers: readonly WorkerInfo[]): Lane[] {
  const lanes = new Map<string, Lane>();
  for (const worker of workers.filter(hasJobFormat)) {
    const name = laneOf(worker);
    const { slots, widest } = lanes.get(name) ?? { slots: 0, widest: 0 };
    const sizes = { slots: slots + worker.slots, widest: Math.max(widest, worker.slots) };
    lanes.set(name, { ...worker, name, ...sizes });
  }
  return [...lanes.values()];
}

/** Those that can read its jobs, and have its rules. */
export function fitFor<Some extends Abilities>(
  some: readonly Some[],
  { conditions }: Pick<EvaluationSpec, 'conditions'>,
): Some[] {
  return some.filter((one) => hasJobFormat(one) && hasRules(one, conditions));
}

export function ableToRun<Some extends Abilities>(
  lanes: readonly Some[],
  bots: readonly Need[],
): Some[] {
  const needs = distinctNeeds(bots);
  return lanes.filter((lane) => needs.every((need) => canRun(lane.runners, need)));
}

/** Outside a transaction, a ladder's spec may be older than the pairing. Bots that it lacks are left out. */
export function botsOfPairing(
  { spec }: Pick<StoredEvaluation, 'spec'>,
  { members, setup }: Pick<NewPairing, 'members' | 'setup'>,
): Entrant[] {
  return members.flatMap((entrant, member) => {
    const [bot, parameters] = [spec.entrants[entrant], setup?.parameters?.[member]];
    return bot && parameters ? { ...bot, parameters } : (bot ?? []);
  });
}

export const botsOfCheck = ({ spec }: StoredEvaluation, { firstEntrant, endEntrant }: CheckRange) =>
  spec.entrants.slice(firstEntrant, endEntrant);

export async function loadBots(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
): Promise<Entrant[]> {
  if (lease.kind === 'check') return botsOfCheck(evaluation, lease);
  return botsOfPairing(evaluation, await store.pairings.get(lease));
}

/** Checks go out one at a time and in order, and no batch goes before the last of them. */
export const nextCheck = (leases: readonly Lease[]) =>
  leases.find((lease) => lease.kind === 'check');

async function nextJobs(
  store: Store,
  evaluation: StoredEvaluation,
  leases: readonly Lease[],
): Promise<Need[][]> {
  const check = nextCheck(leases);
  if (check) return check.issued ? [] : [botsOfCheck(evaluation, check)];
  const numbers = leases.flatMap((lease) =>
    lease.kind === 'batch' && !lease.issued ? lease.pairing : [],
  );
  const pairings = [
    ...(await store.pairings.getAll(evaluation.number, numbers)).values(),
    ...(await store.pairings.nextToPlay(evaluation.number, 1)),
  ];
  return pairings.map((pairing) => botsOfPairing(evaluation, pairing));
}

/** Goes by the jobs that are out or next, since some entrants may have nothing left to play. */
export async function loadDemand(
  store: Store,
  evaluation: StoredEvaluation,
  leases: readonly Lease[],
  lanes: readonly Lane[],
): Promise<Demand> {
  const { entrants } = evaluation.spec;
  const anyWillDo = lanes.length > 0 && ableToRun(lanes, entrants).length === lanes.length;
  const jobs = anyWillDo ? [entrants] : await nextJobs(store, evaluation, leases);
  return {
    lanes: new Set([
      ...leases.filter(({ issued }) => issued).map(({ lane }) => lane),
      ...jobs.flatMap((bots) => ableToRun(lanes, bots)).map(({ name }) => name),
    ]),
    stranded: jobs.find((bots) => ableToRun(lanes, bots).length === 0),
  };
}

/** For people, if a job of the evaluation has no worker that can run it. */
export function whyWaiting(
  workers: readonly WorkerInfo[],
  { conditions }: EvaluationSpec,
  { stranded }: Demand,
): string | undefined {
  return unmetNeeds(workers, stranded ?? [], conditions);
}
