import { ClusterInfo, type LudusApi } from '@ludus/contracts';
import { Controller, Get, Inject } from '@nestjs/common';
import { Authorized, Public } from '../access/access.guard.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';

@Controller('cluster')
export class ClusterController {
  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
  ) {}

  @Get()
  @Public()
  @Answers('The workers that are there now', ClusterInfo)
  async get(@Authorized() authorized: boolean): Promise<ClusterInfo> {
    return { workers: await this.api.listWorkers(), exposed: this.setup.exposed, authorized };
  }
}
