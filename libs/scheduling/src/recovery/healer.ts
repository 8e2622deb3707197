import { groupBy, type Ticket } from '@ludus/contracts';
import type { Queue, Trace } from '@ludus/queue';
import type { Lease, Store } from '@ludus/store';
import type { Cluster } from '../cluster.ts';
import { halt } from '../halt.ts';
import { ticketOf } from '../jobs.ts';
import { reload } from '../kind.ts';
import { fitFor } from '../lanes.ts';
import type { Meter } from '../sharing/meter.ts';
import type { Survey } from '../sharing/survey.ts';
import { remedy, type Remedy } from './failures.ts';
import { isSuspect, recalled } from './history.ts';
import { review, type Finding } from './review.ts';

export type Healing = { readonly ticket: Ticket } & (
  | { readonly kind: 'takeover'; readonly worker: string | undefined }
  | { readonly kind: 'split' }
  | { readonly kind: 'set-aside'; readonly matches: number }
);

interface HealerOptions {
  readonly leaseMs: number;
  readonly stuckMs: number;
  readonly onHeal?: (healing: Healing) => void;
}

/** With the deadline, so that one look is not counted by each of several schedulers. */
const traceKey = (lease: Lease) => `${lease.id} ${lease.attempt} ${lease.deadline}`;

/** Renews the leases whose deadline has passed, or takes them back. */
export class Healer {
  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly meter: Meter,
    private readonly options: HealerOptions,
  ) {}

  async heal(surveys: readonly Survey[], cluster: Cluster): Promise<void> {
    const now = Date.now();
    const expired = surveys.filter(({ expiresAt }) => expiresAt <= now);
    // Asked before the transactions, which must not wait for Redis.
    const traces = await this.trace(expired, cluster, now);
    for (const survey of expired) await this.settle(survey, traces, cluster);
  }

  /** What the queue knows of each attempt whose deadline has passed. */
  private async trace(surveys: readonly Survey[], { lanes }: Cluster, now: number) {
    const overdue = surveys.flatMap(({ evaluation, leases }) =>
      leases
        .filter(({ issued, deadline }) => issued && deadline <= now)
        .map((lease) => ({ lease, ticket: ticketOf(evaluation, lease) })),
    );
    const traces = new Map<string, Trace | undefined>();
    for (const [lane, attempts] of groupBy(overdue, ({ lease }) => lease.lane)) {
      const tickets = attempts.map(({ ticket }) => ticket);
      // In a lane without workers nobody would take the job, or notice that its worker has died.
      if (!lanes.some(({ name }) => name === lane)) await this.queue.removeJobs(lane, tickets);
      const found = await this.queue.trace(lane, tickets);
      for (const [index, { lease }] of attempts.entries())
        traces.set(traceKey(lease), found[index]);
    }
    return traces;
  }

  private async settle(
    survey: Survey,
    traces: ReadonlyMap<string, Trace | undefined>,
    { workers, lanes }: Cluster,
  ): Promise<void> {
    const { store, queue, options } = this;
    const { id, spec } = survey.evaluation;
    const { leaseMs, stuckMs } = options;
    const otherLanes = fitFor(lanes, spec).length > 1;
    const circumstances = { spec, workers, otherLanes, leaseMs, stuckMs };
    const endings: { finding: Finding; outcome?: Remedy }[] = [];
    await store.withEvaluation(id, async (store, locked) => {
      if (locked.status !== 'running') return;
      const findings = (await store.leases.all(locked.number)).flatMap((lease) => {
        const trace = lease.issued ? traces.get(traceKey(lease)) : undefined;
        return trace ? review(lease, trace, circumstances) : [];
      });
      const deadline = Date.now() + leaseMs;
      const blameless = findings.filter(({ failure }) => !failure);
      await store.leases.save(
        blameless.map(({ kind, lease }) =>
          kind === 'alive' ? { ...lease, deadline } : recalled(lease),
        ),
      );
      for (const finding of findings.filter(({ kind }) => kind !== 'alive')) {
        const { lease, failure } = finding;
        if (!failure) endings.push({ finding });
        else {
          const evaluation = await reload(store, survey.evaluation);
          endings.push({
            finding,
            outcome: await remedy(store, evaluation, lease, failure, workers),
          });
        }
      }
    });

    for (const { finding, outcome } of endings) {
      const { kind, lease, failure } = finding;
      const ticket = ticketOf({ id }, lease);
      if (outcome?.receipt === 'failed')
        await halt(store, queue, id, { status: 'failed', error: outcome.error });
      if (kind === 'stuck') options.onHeal?.({ kind: 'takeover', ticket, worker: failure?.worker });
      if (outcome?.receipt === 'split') options.onHeal?.({ kind: 'split', ticket });
      if (outcome?.receipt === 'set-aside')
        options.onHeal?.({ kind: 'set-aside', ticket, matches: outcome.matches });
      if (kind === 'died') await queue.claim(ticket, undefined);
      if (kind === 'died' && isSuspect(lease) && failure?.stage !== 'control')
        await this.meter.chargeDeath(survey.bid.owner);
      if (kind === 'withdrawn') await queue.removeJobs(lease.lane, [ticket]);
      if (kind === 'withdrawn' || kind === 'stuck')
        await queue.signal({ kind: 'taken-over', ticket });
    }
  }
}
