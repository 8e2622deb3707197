// Which sort of worker could play each part of the backlog, and how many slots that would keep busy. No I/O.

import { groupBy, isProcess, type Need, type WorkerInfo } from '@ludus/contracts';
import { sumOf, type Backlog, type EvaluationBacklog } from './backlog.ts';
import type { Scheduled } from './kind.ts';
import { ableToRun, botsOfCheck, fitFor, lanesOf, type Lane } from './lanes.ts';
import { mostSamplesAtOnce } from './lookahead.ts';

/** A process worker has a sandbox for processes, and an ordinary one has none. */
export const WORKER_SORTS = ['ordinary', 'process'] as const;
export type WorkerSort = (typeof WORKER_SORTS)[number];

/** A new worker takes about this long to start, so none is wanted for less work. */
const HORIZON_SECONDS = 60;
/** Until one is timed. They are low, since a guess that is too high starts workers for nothing. */
const LEAST_SAMPLE_MS = { ordinary: 5, process: 100 };
const CHECK_MS = { ordinary: 50, process: 2000 };

export interface SortDemand {
  /** What this sort of worker could play, on one slot. */
  readonly seconds: number;
  /** The slots that would play that within the horizon, or as many as it can keep busy. */
  readonly wantedSlots: number;
  /** Those that are there to play it. Process workers also play what ordinary ones can. */
  readonly capableSlots: number;
}

/** Work whose jobs all ask the same of a worker. */
interface Part {
  /** None, if more workers of either sort could not play it. */
  readonly sort: WorkerSort | undefined;
  /** Of the workers that can play it now. */
  readonly capableSlots: number;
  readonly seconds: number;
  /** The most slots that it could fill at once. */
  readonly mostSlots: number;
  /** Nobody knows how much more will follow it. */
  readonly openEnded: boolean;
}

const sortOf = (runners: readonly string[]): WorkerSort =>
  runners.some(isProcess) ? 'process' : 'ordinary';
const slotsOf = (lanes: readonly Lane[]) => sumOf(lanes, ({ slots }) => slots);

/** New workers are taken to be like those of their sort that are there. Where there are none, they may do. */
function placeOf(bots: readonly Need[], { spec, width }: Scheduled, lanes: readonly Lane[]) {
  const able = ableToRun(fitFor(lanes, spec), bots);
  const has = (some: readonly Lane[], sort: WorkerSort) =>
    some.some(({ runners }) => sortOf(runners) === sort);
  const least = sortOf(bots.map(({ runner }) => runner));
  const fallback = has(able, 'process') ? 'process' : undefined;
  const widest = able.length > 0 ? Math.max(...able.map(({ widest }) => widest)) : width;
  return {
    least,
    sort: has(able, least) || !has(lanes, least) ? least : fallback,
    capableSlots: slotsOf(able),
    width: Math.min(width, widest),
  } as const;
}

/** A tuning has pairings only for its present generation, and the later ones are taken to be like it. */
function generationsLeft({ evaluation, groups }: EvaluationBacklog): number {
  const { kind, spec, planned, played } = evaluation;
  if (kind.schedule !== 'sequential') return 1;
  const listed = sumOf(
    groups,
    ({ members, samplesLeft }) => samplesLeft * kind.rotationsOf(spec, members).length,
  );
  return Math.max(1, (planned - played) / Math.max(1, listed));
}

function partsOf(backlog: EvaluationBacklog, lanes: readonly Lane[], now: number): Part[] {
  const { evaluation, groups, checks } = backlog;
  const openEnded = evaluation.kind.schedule === 'endless';
  const generations = generationsLeft(backlog);
  const samplesEach = mostSamplesAtOnce(evaluation) / groups.length;
  const playing = groups
    .filter(({ samplesLeft }) => samplesLeft > 0)
    .map(({ members, samplesLeft, sampleMs, batches, issuedAt }) => {
      const bots = members.flatMap((entrant) => evaluation.spec.entrants[entrant] ?? []);
      const { least, width, ...place } = placeOf(bots, evaluation, lanes);
      // A first batch has one sample, which is slow or short of slots for as long as it stays out.
      const ms = sampleMs ?? Math.max(LEAST_SAMPLE_MS[least], now - (issuedAt ?? now));
      const seconds = (samplesLeft * generations * ms * width) / 1000;
      return {
        ...place,
        seconds,
        openEnded,
        mostSlots: (openEnded ? batches : Math.min(samplesLeft, samplesEach)) * width,
      };
    });
  const checking = checks.map((check) => {
    const { least, width, ...place } = placeOf(botsOfCheck(evaluation, check), evaluation, lanes);
    return { ...place, seconds: CHECK_MS[least] / 1000, openEnded: false, mostSlots: width };
  });
  return [...playing, ...checking];
}

interface Want extends Pick<SortDemand, 'seconds' | 'wantedSlots'> {
  readonly sort: WorkerSort;
}

function wantsIn(backlog: EvaluationBacklog, lanes: readonly Lane[], now: number): Want[] {
  const parts = partsOf(backlog, lanes, now);
  // No pairing overtakes another, so one that cannot be played holds up the rest. An endless evaluation goes round it.
  const inStep = backlog.evaluation.kind.schedule !== 'endless';
  if (inStep && parts.some(({ sort }) => sort === undefined)) return [];
  // For the same reason, ordinary workers get on no faster than the process workers that there are.
  const processes = inStep ? parts.filter(({ sort }) => sort === 'process') : [];
  const processSeconds = sumOf(processes, ({ seconds, capableSlots }) => seconds / capableSlots);

  return parts.flatMap(({ sort, seconds, mostSlots, openEnded }) => {
    const horizon = Math.max(HORIZON_SECONDS, sort === 'ordinary' ? processSeconds : 0);
    if (sort === undefined || horizon === Infinity) return [];
    // A ladder orders more batches than it has slots for as long as it could use more.
    const wantedSlots = openEnded ? mostSlots : Math.min(mostSlots, seconds / horizon);
    return { sort, seconds, wantedSlots };
  });
}

/** A member's work counts for no more than the slot time that the member has left. */
function withinAllowance(wants: readonly Want[], allowedSeconds = Infinity): Want[] {
  const share = Math.min(1, allowedSeconds / sumOf(wants, ({ seconds }) => seconds));
  return wants.map(({ sort, seconds, wantedSlots }) => ({
    sort,
    seconds: seconds * share,
    wantedSlots: Math.min(wantedSlots, share < 1 ? (seconds * share) / HORIZON_SECONDS : Infinity),
  }));
}

export function demandBySort(
  { evaluations, allowedSeconds }: Backlog,
  workers: readonly WorkerInfo[],
  now = Date.now(),
): Record<WorkerSort, SortDemand> {
  const lanes = lanesOf(workers);
  const byOwner = groupBy(evaluations, ({ evaluation }) => evaluation.owner);
  const wants = [...byOwner].flatMap(([owner, backlogs]) => {
    const own = backlogs.flatMap((backlog) => wantsIn(backlog, lanes, now));
    return owner === null ? own : withinAllowance(own, allowedSeconds.get(owner));
  });
  const demandOf = (sort: WorkerSort, capable: readonly Lane[]) => {
    const own = wants.filter((want) => want.sort === sort);
    return {
      seconds: sumOf(own, ({ seconds }) => seconds),
      wantedSlots: sumOf(own, ({ wantedSlots }) => wantedSlots),
      capableSlots: slotsOf(capable),
    };
  };
  const sandboxed = lanes.filter(({ runners }) => sortOf(runners) === 'process');
  return { ordinary: demandOf('ordinary', lanes), process: demandOf('process', sandboxed) };
}
