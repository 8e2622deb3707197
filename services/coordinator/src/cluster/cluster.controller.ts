import { ClusterInfo, ClusterQuery, VoidRequest, Voiding, WorkerRecords } from '@ludus/contracts';
import { PROBE_PATHS, metricsIn } from '@ludus/telemetry';
import { Controller, Get, Inject, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply } from 'fastify';
import type { Counter } from 'prom-client';
import { Allow, Answers, Api, Body, Id, Query, Route } from '../http/route.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

@Controller()
export class ClusterController {
  @Route('GET cluster', 'reader', 'worker')
  @Answers('The workers that are there now, and on request what they are doing', ClusterInfo)
  get(@Api() api: Api, @Query(ClusterQuery) query: ClusterQuery) {
    return api.cluster.get(query);
  }
}

@Controller()
export class WorkersController {
  private readonly voided: Counter;

  constructor(@Inject(SETUP) private readonly setup: CoordinatorSetup) {
    const { counter } = metricsIn(setup.probes.registry);
    this.voided = counter('ludus_results_voided_total', 'Results voided, with their copies');
  }

  @Route('GET workers', 'admin')
  @Answers("The last day's workers, with their faults beside the others'", WorkerRecords)
  list(@Api() api: Api) {
    return api.cluster.listWorkers();
  }

  @Route('POST workers/:id/void', 'admin')
  @Answers('Voids the results of the worker of this name, and has them played again', Voiding)
  async void(
    @Api() api: Api,
    @Id() worker: string,
    @Body(VoidRequest.default({})) body: VoidRequest,
  ) {
    const voiding = await api.cluster.voidWorker(worker, body);
    this.voided.inc(voiding.matches);
    this.setup.logger.warn({ worker, ...body, matches: voiding.matches }, 'voided results');
    return voiding;
  }
}

@Controller()
@ApiExcludeController()
export class ProbesController {
  constructor(@Inject(SETUP) private readonly setup: CoordinatorSetup) {}

  @Get(PROBE_PATHS)
  @Allow('member', 'worker', 'visitor')
  async probe(@Res() reply: FastifyReply): Promise<void> {
    const { routeOptions, headers } = reply.request;
    const answer = await this.setup.probes.answer(routeOptions.url ?? '', headers.authorization);
    await reply.status(answer.status).type(answer.contentType).send(answer.body);
  }
}
