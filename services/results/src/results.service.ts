import { ResultKeeper } from '@ludus/evaluations';
import {
  Inject,
  Injectable,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { ResultsMetrics } from './results.metrics.ts';
import { SETUP, type ResultsSetup } from './setup.ts';

@Injectable()
export class ResultsService implements OnApplicationBootstrap, OnModuleDestroy {
  private keeper: ResultKeeper | undefined;

  constructor(
    @Inject(SETUP) private readonly setup: ResultsSetup,
    private readonly metrics: ResultsMetrics,
  ) {}

  onApplicationBootstrap(): void {
    const { store, queue, logger, replayBudgetBytes } = this.setup;
    this.keeper = new ResultKeeper(store, queue, {
      logger,
      replayBudgetBytes,
      onRecord: (report, receipt) => {
        this.metrics.countReport(report, receipt);
        if (receipt === 'failed' || receipt === 'rejected') {
          logger.warn({ ...report.ticket, status: receipt }, 'an evaluation cannot go on');
        } else if (receipt === 'dropped') {
          logger.warn({ ...report.ticket }, 'a ladder has given up a job');
        } else if (receipt === 'set-aside') {
          logger.warn({ ...report.ticket }, 'set aside a match that fails on sound workers');
        }
      },
      onSetAside: (matches) => {
        this.metrics.healing.setAside.inc(matches);
      },
      onPrune: (bytes) => {
        this.metrics.prunedBytes.inc(bytes);
      },
      onRefit: (seconds) => {
        this.metrics.refitSeconds.observe(seconds);
      },
    });
    logger.info({}, 'storing results');
  }

  async onModuleDestroy(): Promise<void> {
    await this.keeper?.stop();
  }
}
