import { ClusterInfo, type LudusApi } from '@ludus/contracts';
import { Controller, Get, Inject } from '@nestjs/common';
import { Allow, Who } from '../access/access.guard.ts';
import type { Caller } from '../access/caller.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';

@Controller('cluster')
export class ClusterController {
  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
  ) {}

  @Get()
  @Allow('reader', 'worker')
  @Answers('The workers that are there now', ClusterInfo)
  async get(@Who() caller: Caller): Promise<ClusterInfo> {
    const authorized = caller.isAdmin || caller.role === 'worker';
    return { workers: await this.api.listWorkers(), exposed: this.setup.exposed, authorized };
  }
}
