import type { Job, Logger } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';
import type { Lease, Store, StoredEvaluation, StoredPairing } from '@ludus/store';
import { batchSize, fairShare, slotsTaken } from './batching.ts';
import { halt } from './halt.ts';
import { jobOf } from './jobs.ts';
import { Pump } from './pump.ts';
import { runnerOf, ticketOf } from './tickets.ts';

const TICK_MS = 250;
const LEASE_MS = 3000;

export interface SchedulerOptions {
  readonly logger: Logger;
  /** The server that accepts bots listens beyond loopback. */
  readonly exposed: boolean;
  /** Which running evaluations to drive; all of them by default. */
  readonly drives?: (id: string) => boolean;
  readonly leaseMs?: number;
  readonly onIssue?: (job: Job) => void;
}

interface Share {
  readonly slots: number;
  readonly alone: boolean;
}

/**
 * Keeps a bounded window of each running evaluation's batches in the queue, and refills it from what
 * SQL lacks. It holds no state of its own, so several may run at once, and any may be killed.
 */
export class Scheduler {
  private readonly pump: Pump;
  private readonly unsubscribe: () => void;

  constructor(
    private readonly store: Store,
    private readonly queue: Queue,
    private readonly options: SchedulerOptions,
  ) {
    this.pump = new Pump('scheduling', TICK_MS, options.logger, () => this.tick());
    this.unsubscribe = queue.onSignal(() => {
      this.pump.wake();
    });
  }

  stop(): Promise<void> {
    this.unsubscribe();
    return this.pump.stop();
  }

  private async tick(): Promise<void> {
    const running = (await this.store.evaluations.running()).filter(
      ({ id }) => this.options.drives?.(id) ?? true,
    );
    if (running.length === 0) return;
    const slots = (await this.queue.workers()).reduce((sum, worker) => sum + worker.slots, 0);
    const share = { slots: fairShare(slots, running.length), alone: running.length === 1 };
    for (const evaluation of running) {
      if (evaluation.stopAt !== null && Date.now() >= evaluation.stopAt) {
        await halt(this.store, this.queue, evaluation.id, 'cancelled');
      } else {
        await this.tend(evaluation, share);
      }
    }
  }

  private async tend(evaluation: StoredEvaluation, share: Share): Promise<void> {
    // Asked before the transaction, which must not wait for Redis.
    const held = new Map<string, boolean>();
    const attemptOf = (lease: Lease) => `${lease.id} ${lease.attempt}`;
    for (const lease of await this.store.leases.all(evaluation.number)) {
      if (lease.issued && lease.deadline <= Date.now()) {
        held.set(
          attemptOf(lease),
          await this.queue.holds(runnerOf(evaluation), ticketOf(evaluation, lease)),
        );
      }
    }

    const jobs = await this.store.withEvaluation(evaluation.id, async (store, locked) => {
      if (locked.status !== 'running') return [];
      const leases = await store.leases.all(locked.number);
      for (const lease of leases) {
        const alive = lease.issued ? held.get(attemptOf(lease)) : undefined;
        if (alive === undefined) continue;
        Object.assign(lease, alive ? { deadline: this.nextDeadline() } : { issued: 0 });
        await store.leases.save(lease);
      }
      return this.fillWindow(store, locked, leases, share);
    });

    // If this fails, the leases run out and are issued again.
    if (jobs?.length) await this.queue.addJobs(jobs);
    for (const job of jobs ?? []) this.options.onIssue?.(job);
  }

  private async fillWindow(
    store: Store,
    evaluation: StoredEvaluation,
    leases: Lease[],
    share: Share,
  ): Promise<Job[]> {
    const jobs: Job[] = [];
    const issue = async (lease: Lease, pairing?: StoredPairing) => {
      const issued = {
        ...lease,
        issued: 1,
        attempt: lease.attempt + 1,
        deadline: this.nextDeadline(),
      };
      await store.leases.save(issued);
      jobs.push(
        jobOf(evaluation, issued, pairing, {
          lane: runnerOf(evaluation),
          exposed: this.options.exposed,
        }),
      );
    };
    const due = leases.filter((lease) => !lease.issued && lease.deadline <= Date.now());

    const check = leases.find((lease) => lease.pairing === null);
    if (check) {
      if (due.includes(check)) await issue(check);
      return jobs;
    }

    const pairings = new Map<number | null, StoredPairing>();
    const pairingOf = async ({ pairing: number }: Lease) => {
      const pairing =
        pairings.get(number) ?? (await store.pairings.find(evaluation.number, number ?? -1));
      if (!pairing) throw new Error(`evaluation ${evaluation.id} has no pairing ${String(number)}`);
      pairings.set(number, pairing);
      return pairing;
    };
    // Batches that wait out a failure count too, or a broken worker would be fed the whole evaluation.
    let taken = 0;
    for (const lease of leases) {
      if (!due.includes(lease)) taken += slotsTaken(await pairingOf(lease), share.alone);
    }

    while (taken < share.slots) {
      let lease = due.shift() ?? (await this.cutBatch(store, evaluation, share));
      if (!lease) break;
      const pairing = await pairingOf(lease);
      // What a worker left of a batch may be far too long. Once issued a range is fixed, as a report may come late.
      const fitting = lease.attempt === 0 ? batchSize(pairing, pairing.samples, 1) : lease.samples;
      if (lease.samples > 2 * fitting) {
        const rest = {
          ...lease,
          firstSample: lease.firstSample + fitting,
          samples: lease.samples - fitting,
        };
        due.unshift(await store.leases.add(rest));
        lease = { ...lease, samples: fitting };
      }
      await issue(lease, pairing);
      taken += slotsTaken(pairing, share.alone);
    }
    return jobs;
  }

  private async cutBatch(
    store: Store,
    evaluation: StoredEvaluation,
    share: Share,
  ): Promise<Lease | undefined> {
    const pairing = await store.pairings.nextToPlay(evaluation.number);
    if (!pairing) return undefined;
    const firstSample = pairing.nextSample;
    const samples = batchSize(pairing, pairing.samples - firstSample, share.slots);
    await store.pairings.update(pairing, { nextSample: firstSample + samples });
    return store.leases.add({ ...pairing, firstSample, samples });
  }

  private nextDeadline(): number {
    return Date.now() + (this.options.leaseMs ?? LEASE_MS);
  }
}
