import type { Logger } from '@ludus/contracts';
import { PeriodicTask, type Queue } from '@ludus/queue';
import type { Arena, FindErased } from '@ludus/runners';

const SWEEP_INTERVAL_MS = 60_000;

/**
 * Rids a worker of deleted bots. It asks when it starts, at each signal and at intervals, since it may have
 * been off, have missed the signal, or have been building the bot just then.
 */
export class BuildSweeper {
  private readonly task: PeriodicTask;
  private readonly unsubscribe: () => void;

  constructor(
    arena: Pick<Arena, 'discardErased'>,
    queue: Queue,
    findErased: FindErased,
    { logger, intervalMs = SWEEP_INTERVAL_MS }: { logger: Logger; intervalMs?: number },
  ) {
    this.task = new PeriodicTask("discarding deleted bots' builds", intervalMs, logger, () =>
      arena.discardErased(findErased),
    );
    this.unsubscribe = queue.onSignal(({ kind }) => {
      if (kind === 'erased') this.task.wake();
    });
  }

  stop(): Promise<void> {
    this.unsubscribe();
    return this.task.stop();
  }
}
