// Reads from SQL what each running evaluation has out, and what more it could play.

import {
  versionOf,
  type CheckLease,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import { ticketOf } from '../jobs.ts';
import type { Scheduled } from '../kind.ts';
import {
  ableToRun,
  botsOfCheck,
  fitFor,
  loadDemand,
  nextCheck,
  type Demand,
  type Lane,
} from '../lanes.ts';
import { ADMINS, isSlow, outJobOf, wantsOf, type Bid } from './bids.ts';

export interface Survey extends Demand {
  readonly evaluation: Scheduled;
  readonly leases: readonly Lease[];
  readonly bid: Bid;
  /** An endless evaluation's builds of members' bots, which go on those members' accounts. */
  readonly builds: readonly { readonly bid: Bid; readonly leases: readonly Lease[] }[];
  /** The rest of its checks. */
  readonly ownChecks: readonly Lease[];
}

const jobsOf = (evaluation: StoredEvaluation, leases: readonly Lease[], width: number) =>
  leases.flatMap((lease) =>
    lease.issued ? outJobOf(ticketOf(evaluation, lease), lease, width) : [],
  );

/** At most so many jobs, beside those that are out. */
async function countJobsLeft(
  store: Store,
  { number, planned, played }: StoredEvaluation,
  leases: readonly Lease[],
): Promise<number> {
  const check = nextCheck(leases);
  if (check) return 1 - check.issued;
  const unleased = (await store.pairings.nextToPlay(number)) ? planned - played : 0;
  return leases.filter(({ issued }) => !issued).length + unleased;
}

/** By the bots' registered names. */
async function loadOwners(store: Store, { game, spec }: StoredEvaluation) {
  const names = new Set(spec.entrants.map(({ bot }) => versionOf(bot).name));
  const rows = names.size > 0 ? await store.accounts.ownersOf([...names]) : [];
  return new Map(rows.filter((row) => row.game === game).map(({ name, owner }) => [name, owner]));
}

function buildsOf(
  evaluation: StoredEvaluation,
  checks: readonly CheckLease[],
  owners: ReadonlyMap<string, string | null>,
  lanes: readonly Lane[],
): Survey['builds'] {
  const byOwner = new Map<string, CheckLease[]>();
  for (const check of checks) {
    const [entrant] = botsOfCheck(evaluation, check);
    const owner = entrant && owners.get(versionOf(entrant.bot).name);
    if (owner) byOwner.set(owner, [...(byOwner.get(owner) ?? []), check]);
  }
  return [...byOwner].map(([owner, leases]) => {
    const jobs = jobsOf(evaluation, leases, 1);
    const next = leases.filter(({ issued }) => !issued);
    const able = next.flatMap((check) => ableToRun(lanes, botsOfCheck(evaluation, check)));
    const wants = wantsOf(jobs, able, next.length);
    return { leases, bid: { key: evaluation.id, owner, wants, jobs, hostsMembers: false } };
  });
}

/** One that has no `rivals` gets every slot, so what it could fill is not looked up. */
export async function loadSurvey(
  store: Store,
  evaluation: Scheduled,
  allLanes: readonly Lane[],
  rivals: boolean,
): Promise<Survey> {
  const { id, number, kind, spec, width } = evaluation;
  const owner = evaluation.owner ?? ADMINS;
  const lanes = fitFor(allLanes, spec);
  const leases = await store.leases.all(number);
  const demand = await loadDemand(store, evaluation, leases, lanes);
  const endless = kind.schedule === 'endless';

  const checks = endless ? leases.filter((lease) => lease.kind === 'check') : [];
  const now = Date.now();
  const asksWhose = checks.length > 0 || leases.some((lease) => isSlow(lease, now));
  const owners = owner === ADMINS && asksWhose ? await loadOwners(store, evaluation) : undefined;
  const builds = owners ? buildsOf(evaluation, checks, owners, lanes) : [];
  const own = leases.filter((lease) => !builds.some((build) => build.leases.includes(lease)));

  const jobs = jobsOf(evaluation, own, width);
  const left = endless || !rivals ? Infinity : await countJobsLeft(store, evaluation, leases);
  // An endless evaluation's next table is not known until it is chosen.
  const usable = endless
    ? lanes.filter((lane) => spec.entrants.some((bot) => ableToRun([lane], [bot]).length > 0))
    : lanes.filter(({ name }) => demand.lanes.has(name));
  const wants = wantsOf(jobs, usable, left * width);
  const bid = { key: id, owner, wants, jobs, hostsMembers: (owners?.size ?? 0) > 0 };
  const ownChecks = checks.filter((check) => own.includes(check));
  return { ...demand, evaluation, leases, bid, builds, ownChecks };
}
