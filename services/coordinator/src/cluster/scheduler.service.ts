import { Scheduler } from '@ludus/evaluation';
import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { SETUP, type CoordinatorSetup } from '../setup.ts';
import { CoordinatorMetrics } from './coordinator.metrics.ts';

@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  private scheduler: Scheduler | undefined;

  constructor(
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly metrics: CoordinatorMetrics,
  ) {}

  onApplicationBootstrap(): void {
    const { store, queue, logger, exposed } = this.setup;
    this.scheduler = new Scheduler(store, queue, {
      logger,
      exposed,
      onIssue: (job) => {
        this.metrics.countJob(job);
        if (job.ticket.attempt > 1) logger.info(job.ticket, 'issued a job again');
      },
      onWaiting: (evaluations) => {
        this.metrics.waiting.set(evaluations);
      },
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.scheduler?.stop();
  }
}
