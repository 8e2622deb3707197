// What each running evaluation has out, and what more it could play. Only those that have changed are read again.

import { groupBy, type Need } from '@ludus/contracts';
import {
  versionOf,
  type CheckLease,
  type Lease,
  type Store,
  type StoredEvaluation,
} from '@ludus/store';
import type { Cluster } from '../cluster.ts';
import { ticketOf } from '../jobs.ts';
import type { KindRegistry, Scheduled } from '../kind.ts';
import {
  ableToRun,
  botsOfCheck,
  fitFor,
  loadDemand,
  nextCheck,
  whyWaiting,
  type Demand,
  type Lane,
} from '../lanes.ts';
import { countSamplesInSight } from '../lookahead.ts';
import { ADMINS, isSlow, outJobOf, slowFrom, wantsOf, type Bid } from './bids.ts';

export interface Survey extends Demand {
  readonly evaluation: Scheduled;
  readonly leases: readonly Lease[];
  readonly bid: Bid;
  /** An endless evaluation's builds of members' bots, which go on those members' accounts. */
  readonly builds: readonly { readonly bid: Bid; readonly leases: readonly Lease[] }[];
  /** The rest of its checks. */
  readonly ownChecks: readonly Lease[];
  /** It has a job to issue, or may have. */
  readonly wantsMore: boolean;
  /** Why no worker can play its next job, if none can. */
  readonly unmet: string | undefined;
  /** When the first of its jobs is due to be looked for in the queue. */
  readonly expiresAt: number;
  /** When it is out of date even without a change in SQL, as a job turns slow. */
  readonly staleAt: number;
}

const jobsOf = (evaluation: StoredEvaluation, leases: readonly Lease[], width: number) =>
  leases.flatMap((lease) =>
    lease.issued ? outJobOf(ticketOf(evaluation, lease), lease, width) : [],
  );

/** No statement has more keys than this. */
const EVALUATIONS_PER_READ = 500;

const earliest = (times: readonly number[]) =>
  times.reduce((first, time) => Math.min(first, time), Infinity);

interface Reading {
  readonly evaluation: Scheduled;
  readonly leases: readonly Lease[];
  readonly hasUnleased: boolean;
}

/** At most so many jobs, beside those that are out. */
async function countJobsLeft(
  store: Store,
  { evaluation, leases, hasUnleased }: Reading,
): Promise<number> {
  const { planned, played } = evaluation;
  const check = nextCheck(leases);
  if (check) return 1 - check.issued;
  const unleased = hasUnleased
    ? Math.min(planned - played, await countSamplesInSight(store, evaluation))
    : 0;
  return leases.filter(({ issued }) => !issued).length + unleased;
}

/** One that only waits for builds or workers leaves its share to others. */
function countEndlessLeft(evaluation: Scheduled, leases: readonly Lease[], lanes: readonly Lane[]) {
  const canRun = (bots: readonly Need[]) => ableToRun(lanes, bots).length > 0;
  return evaluation.kind.wouldOrder(evaluation, canRun)
    ? Infinity
    : leases.filter(({ issued }) => !issued).length;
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
  const ownerOf = (check: CheckLease) => {
    const [entrant] = botsOfCheck(evaluation, check);
    return entrant && owners.get(versionOf(entrant.bot).name);
  };
  return [...groupBy(checks, ownerOf)].flatMap(([owner, leases]) => {
    if (!owner) return [];
    const jobs = jobsOf(evaluation, leases, 1);
    const next = leases.filter(({ issued }) => !issued);
    const able = next.flatMap((check) => ableToRun(lanes, botsOfCheck(evaluation, check)));
    const wants = wantsOf(jobs, able, next.length);
    return { leases, bid: { key: evaluation.id, owner, wants, jobs, hostsMembers: false } };
  });
}

async function makeSurvey(store: Store, reading: Reading, cluster: Cluster): Promise<Survey> {
  const { evaluation, leases } = reading;
  const { id, kind, spec, width } = evaluation;
  const owner = evaluation.owner ?? ADMINS;
  const lanes = fitFor(cluster.lanes, spec);
  const demand = await loadDemand(store, evaluation, leases, lanes);
  const endless = kind.schedule === 'endless';

  const checks = endless ? leases.filter((lease) => lease.kind === 'check') : [];
  const now = Date.now();
  const asksWhose = checks.length > 0 || leases.some((lease) => isSlow(lease, now));
  const owners = owner === ADMINS && asksWhose ? await loadOwners(store, evaluation) : undefined;
  const builds = owners ? buildsOf(evaluation, checks, owners, lanes) : [];
  const ofMembers = new Set(builds.flatMap((build) => build.leases));
  const own = leases.filter((lease) => !ofMembers.has(lease));

  const jobs = jobsOf(evaluation, own, width);
  const left = endless
    ? countEndlessLeft(evaluation, own, lanes)
    : await countJobsLeft(store, reading);
  // An endless evaluation's next table is not known until it is chosen.
  const usable = endless
    ? lanes.filter((lane) => spec.entrants.some((bot) => ableToRun([lane], [bot]).length > 0))
    : lanes.filter(({ name }) => demand.lanes.has(name));
  const wants = wantsOf(jobs, usable, left * width);
  const hostsMembers = (owners?.size ?? 0) > 0;
  const bid = { key: id, owner, wants, jobs, hostsMembers };
  return {
    ...demand,
    evaluation,
    leases,
    bid,
    builds,
    wantsMore: left > 0,
    ownChecks: checks.filter((check) => !ofMembers.has(check)),
    unmet: whyWaiting(cluster.representatives, spec, demand),
    expiresAt: earliest(leases.map(({ issued, deadline }) => (issued ? deadline : Infinity))),
    staleAt: earliest(leases.map(slowFrom).filter((time) => time > now)),
  };
}

/** A cache of SQL, checked against each evaluation's revision whenever it is used. */
export class Surveys {
  private known = new Map<string, Survey>();
  private abilities = '';

  constructor(
    private readonly store: Store,
    private readonly kinds: KindRegistry,
  ) {}

  /** Of these running evaluations, in their order. */
  async refresh(
    revisions: readonly { id: string; revision: number }[],
    cluster: Cluster,
  ): Promise<Survey[]> {
    if (cluster.abilities !== this.abilities) this.forget();
    this.abilities = cluster.abilities;
    const [current, changed, now] = [new Map<string, Survey>(), [] as string[], Date.now()];
    for (const { id, revision } of revisions) {
      const survey = this.known.get(id);
      if (survey?.evaluation.revision === revision && now < survey.staleAt) current.set(id, survey);
      else changed.push(id);
    }
    while (changed.length > 0)
      for (const reading of await this.read(changed.splice(0, EVALUATIONS_PER_READ)))
        current.set(reading.evaluation.id, await makeSurvey(this.store, reading, cluster));
    this.known = current;
    return revisions.flatMap(({ id }) => current.get(id) ?? []);
  }

  forget(): void {
    this.known.clear();
  }

  /** The revision is read first, so a change that comes between these queries is found at the next look. */
  private async read(ids: readonly string[]): Promise<Reading[]> {
    const { store, kinds } = this;
    const rows = (await store.evaluations.findAll(ids)).filter(
      ({ status }) => status === 'running',
    );
    if (rows.length === 0) return [];
    const numbers = rows.map(({ number }) => number);
    const leases = groupBy(await store.leases.ofAll(numbers), ({ evaluation }) => evaluation);
    const unleased = await store.pairings.withUnleased(numbers);
    const readings: Reading[] = [];
    for (const row of rows)
      readings.push({
        evaluation: await kinds.open(store, row),
        leases: leases.get(row.number) ?? [],
        hasUnleased: unleased.has(row.number),
      });
    return readings;
  }
}
