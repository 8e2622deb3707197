import {
  canRun,
  distinctNeeds,
  hasRules,
  isBasic,
  isPlain,
  unmetNeeds,
  type Abilities,
  type Entrant,
  type EvaluationSpec,
  type Need,
  type Ticket,
  type WorkerInfo,
} from '@ludus/contracts';
import { laneOfWorker } from '@ludus/queue';
import type { Lease, NewPairing, Store, StoredEvaluation } from '@ludus/store';

/** The workers that have one set of capabilities and rules, and so take from one queue. */
export interface Lane extends Abilities {
  readonly name: string;
  readonly slots: number;
  /** The slots of its largest worker. */
  readonly widest: number;
}

/** The part of a lane that one evaluation may fill. */
export interface Share extends Lane {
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
  for (const worker of workers) {
    const name = laneOfWorker(worker);
    const { slots, widest } = lanes.get(name) ?? { slots: 0, widest: 0 };
    const sizes = { slots: slots + worker.slots, widest: Math.max(widest, worker.slots) };
    lanes.set(name, { ...worker, name, ...sizes });
  }
  return [...lanes.values()];
}

/** Those that have its rules. A basic worker cannot read a list's jobs. */
export function fitFor<Some extends Abilities>(
  some: readonly Some[],
  spec: Pick<EvaluationSpec, 'kind' | 'conditions'>,
): Some[] {
  return some.filter(
    (one) => hasRules(one, spec.conditions) && !(spec.kind === 'list' && isBasic(one)),
  );
}

export function ableToRun<Some extends Abilities>(
  lanes: readonly Some[],
  bots: readonly Need[],
): Some[] {
  const [needs, plain] = [distinctNeeds(bots), bots.every(isPlain)];
  return lanes.filter(
    (lane) => (plain || !isBasic(lane)) && needs.every((need) => canRun(lane.runners, need)),
  );
}

export function botsOfPairing(
  { spec }: Pick<StoredEvaluation, 'spec'>,
  { members, setup }: Pick<NewPairing, 'members' | 'setup'>,
): Entrant[] {
  return members.flatMap((entrant, member) => {
    const [bot, parameters] = [spec.entrants[entrant], setup?.parameters?.[member]];
    return bot && parameters ? { ...bot, parameters } : (bot ?? []);
  });
}

/** The lease's range of entrants, or all of them if it has none. */
export function botsOfCheck(
  { spec }: StoredEvaluation,
  { firstSample, samples }: Lease,
): Entrant[] {
  return spec.entrants.slice(firstSample, samples > 0 ? firstSample + samples : undefined);
}

/** Whether the check reports on each bot, and lets none stop the rest. */
export const checksSeparately = ({ spec }: StoredEvaluation, { firstSample }: Lease) =>
  spec.kind === 'ladder' || (spec.kind === 'judge' && firstSample >= spec.opponents);

/** A basic worker would let one bot that does not build stop the rest. */
export function needsOfCheck(evaluation: StoredEvaluation, check: Lease): Need[] {
  const bots = botsOfCheck(evaluation, check);
  return checksSeparately(evaluation, check)
    ? bots.map((bot) => ({ ...bot, extended: true }))
    : bots;
}

/** Checks go out one at a time and in order, and no batch goes before the last of them. */
export const nextCheck = (leases: readonly Lease[]) =>
  leases.find(({ pairing }) => pairing === null);

async function nextJobs(
  store: Store,
  evaluation: StoredEvaluation,
  leases: readonly Lease[],
): Promise<Need[][]> {
  const check = nextCheck(leases);
  if (check) return check.issued ? [] : [needsOfCheck(evaluation, check)];
  const unissued = leases.filter(({ issued }) => !issued);
  const numbers = new Set(unissued.flatMap(({ pairing }) => pairing ?? []));
  const pairings = await Promise.all([
    ...[...numbers].map((number) => store.pairings.find(evaluation.number, number)),
    store.pairings.nextToPlay(evaluation.number),
  ]);
  return pairings.flatMap((pairing) => (pairing ? [botsOfPairing(evaluation, pairing)] : []));
}

/** Goes by the jobs that are out or next, since some entrants may have nothing left to play. */
export async function loadDemand(
  store: Store,
  evaluation: StoredEvaluation,
  leases: readonly Lease[],
  lanes: readonly Lane[],
): Promise<Demand> {
  const { entrants } = evaluation.spec;
  const anyWillDo =
    lanes.length > 0 && !lanes.some(isBasic) && ableToRun(lanes, entrants).length === lanes.length;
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
  const unmet = unmetNeeds(workers, stranded ?? [], conditions);
  return unmet ?? (stranded && 'the workers are too old for it');
}

export function ticketOf(evaluation: Pick<StoredEvaluation, 'id'>, lease: Lease): Ticket {
  return { evaluation: evaluation.id, lease: lease.id, attempt: lease.attempt };
}
