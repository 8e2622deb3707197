import type { Job } from '@ludus/contracts';
import { Inject, Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import type { FastifyInstance } from 'fastify';
import { Counter, Gauge, Histogram } from 'prom-client';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

@Injectable()
export class CoordinatorMetrics {
  readonly waiting: Gauge;
  private readonly issued: Counter<'attempt'>;

  constructor(
    @Inject(SETUP) { probes, store, queue }: CoordinatorSetup,
    { httpAdapter }: HttpAdapterHost,
  ) {
    const registers = [probes.registry];
    // While Redis or the database is away its figures are unknown, and the rest must still be served.
    const measure = (name: string, help: string, read: () => Promise<number>) =>
      new Gauge({
        name,
        help,
        registers,
        async collect() {
          this.set(await read().catch(() => NaN));
        },
      });
    measure(
      'ludus_evaluations_running',
      'Evaluations under way',
      async () => (await store.evaluations.running()).length,
    );
    measure('ludus_matches_unplayed', 'Matches that running evaluations still lack', async () =>
      (await store.evaluations.running()).reduce(
        (sum, { planned, played }) => sum + planned - played,
        0,
      ),
    );
    measure(
      'ludus_jobs_waiting',
      'Jobs that no worker has taken yet',
      async () => (await queue.depths()).waitingJobs,
    );
    measure(
      'ludus_jobs_active',
      'Jobs that workers are playing',
      async () => (await queue.depths()).activeJobs,
    );
    measure(
      'ludus_reports_waiting',
      'Reports that are not stored yet',
      async () => (await queue.depths()).reports,
    );
    measure(
      'ludus_workers',
      'Workers that have announced themselves lately',
      async () => (await queue.workers()).length,
    );

    this.waiting = new Gauge({
      name: 'ludus_evaluations_waiting',
      help: 'Running evaluations with a job that no worker can run',
      registers,
    });
    this.issued = new Counter({
      name: 'ludus_jobs_issued_total',
      help: 'Jobs queued, for the first time or again',
      labelNames: ['attempt'],
      registers,
    });
    const requests = new Histogram({
      name: 'ludus_http_request_seconds',
      help: 'Time taken to answer a request',
      labelNames: ['method', 'route', 'status'],
      registers,
    });
    httpAdapter
      .getInstance<FastifyInstance>()
      .addHook('onResponse', async ({ method, routeOptions }, reply) => {
        requests.observe(
          { method, route: routeOptions.url ?? 'unknown', status: reply.statusCode },
          reply.elapsedTime / 1000,
        );
      });
  }

  countJob({ ticket }: Job): void {
    this.issued.inc({ attempt: ticket.attempt > 1 ? 'again' : 'first' });
  }
}
