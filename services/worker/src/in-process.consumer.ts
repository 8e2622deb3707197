import type { Consumer } from '@ludus/queue';
import { Inject, Injectable, type OnModuleDestroy } from '@nestjs/common';
import { PlayService } from './play.service.ts';
import { SETUP, type WorkerSetup } from './setup.ts';

/** Takes the jobs of `ludus serve` when there is no Redis. */
@Injectable()
export class InProcessConsumer implements OnModuleDestroy {
  private readonly consumer: Consumer;

  constructor(
    @Inject(SETUP) { queue, slots }: WorkerSetup,
    private readonly player: PlayService,
  ) {
    this.consumer = queue.consumeJobs(player.lane, slots, (job) => player.play(job));
    player.onDismissal(() => this.consumer.close());
  }

  onModuleDestroy(): Promise<void> {
    return this.player.drain(() => this.consumer.close());
  }
}
