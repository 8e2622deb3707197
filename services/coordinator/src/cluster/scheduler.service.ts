import { Kinds } from '@ludus/evaluations';
import { Scheduler } from '@ludus/scheduling';
import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { SETUP, type CoordinatorSetup } from '../setup.ts';
import { CoordinatorMetrics } from './coordinator.metrics.ts';
import { HealingMetrics } from './healing.metrics.ts';

const HEALINGS = {
  takeover: 'took over a job that made no progress',
  split: 'split a batch that keeps going wrong',
  'set-aside': 'set aside a match that takes down its workers',
};

@Injectable()
export class SchedulerService implements OnApplicationBootstrap, OnModuleDestroy {
  private scheduler: Scheduler | undefined;

  constructor(
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly metrics: CoordinatorMetrics,
    private readonly healing: HealingMetrics,
  ) {}

  onApplicationBootstrap(): void {
    const { store, queue, logger, exposed, quotas, stuckMs } = this.setup;
    this.scheduler = new Scheduler(store, queue, new Kinds(), {
      logger,
      exposed,
      quotas,
      stuckMs,
      onHeal: (healing) => {
        const { kind, ticket, ...more } = healing;
        this.healing.count(healing);
        logger.warn({ ...ticket, ...more }, HEALINGS[kind]);
      },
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
