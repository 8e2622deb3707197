import { ClusterInfo, ClusterQuery, type LudusApi } from '@ludus/contracts';
import { Kinds, describeActivity } from '@ludus/evaluations';
import { Controller, Get, Inject, Query } from '@nestjs/common';
import { Allow, Who } from '../http/route.ts';
import { showCluster } from '../../../../libs/ludus/src/access/answers/cluster.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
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
  @Answers('The workers that are there now, and on request what they are doing', ClusterInfo)
  async get(
    @Query({ schema: ClusterQuery }) query: ClusterQuery,
    @Who() caller: Caller,
  ): Promise<ClusterInfo> {
    const authorized = caller.isAdmin || caller.role === 'worker';
    const { store, queue, exposed } = this.setup;
    const workers = await this.api.listWorkers();
    // A worker's token reads no evaluations.
    const wanted = query.activity && caller.role !== 'worker';
    const activity = wanted
      ? await describeActivity({ store, queue, kinds: new Kinds() }, workers)
      : undefined;
    return showCluster({ workers, exposed, authorized, activity }, await caller.visibility());
  }
}
