import type { Job } from '@ludus/contracts';
import { Kinds } from '@ludus/evaluations';
import { measureBacklog } from '@ludus/scheduling';
import { measuring } from '@ludus/telemetry';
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
    const backlog = measuring(probes.registry, () => measureBacklog(store, new Kinds()));
    backlog('ludus_evaluations_running', 'Evaluations under way', (all) => all.evaluations);
    backlog('ludus_matches_unplayed', 'Matches that they still lack', (all) => all.matches);
    backlog('ludus_backlog_seconds', 'What those would take on one slot', (all) => all.seconds);
    backlog('ludus_backlog_age_seconds', 'Since the oldest began', (all) => all.ageSeconds);
    const depths = measuring(probes.registry, () => queue.depths());
    depths('ludus_jobs_waiting', 'Jobs that no worker has taken yet', (all) => all.waitingJobs);
    depths('ludus_jobs_active', 'Jobs that workers are playing', (all) => all.activeJobs);
    depths('ludus_reports_waiting', 'Reports that are not stored yet', (all) => all.reports);
    const workers = measuring(probes.registry, () => queue.workers());
    workers('ludus_workers', 'Workers that have announced themselves lately', (all) => all.length);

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
    for (const attempt of ['first', 'again']) this.issued.inc({ attempt }, 0);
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
