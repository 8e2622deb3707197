import { VoidRequest, Voiding, WorkerRecords, type LudusApi } from '@ludus/contracts';
import { Body, Controller, Get, HttpCode, Inject, Post } from '@nestjs/common';
import { AdminOnly, Who } from '../http/route.ts';
import { showVoiding, showWorkerRecords } from '../../../../libs/ludus/src/access/answers/cluster.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Id } from '../http/id-param.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';
import { HealingMetrics } from './healing.metrics.ts';

@Controller('workers')
export class WorkersController {
  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly metrics: HealingMetrics,
  ) {}

  @Get()
  @AdminOnly()
  @Answers("The last day's workers, with their faults beside the others'", WorkerRecords)
  async list(@Who() caller: Caller): Promise<WorkerRecords> {
    return showWorkerRecords(await this.api.workers.list(), await caller.visibility());
  }

  @Post(':id/void')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Voids the results of the worker of this name, and has them played again', Voiding)
  async void(
    @Id() name: string,
    @Body({ schema: VoidRequest.default({}) }) request: VoidRequest,
    @Who() caller: Caller,
  ): Promise<Voiding> {
    const voiding = await this.api.workers.void(name, request);
    this.metrics.voided.inc(voiding.matches);
    this.setup.logger.warn(
      { worker: name, ...request, matches: voiding.matches },
      'voided results',
    );
    return showVoiding(voiding, await caller.visibility());
  }
}
