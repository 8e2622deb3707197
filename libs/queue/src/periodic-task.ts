import type { Logger } from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';

const pause = (ms: number, { signal }: AbortController) =>
  sleep(ms, undefined, { signal }).catch(() => undefined);

/**
 * Runs a task at intervals and whenever it is woken, never twice at once. A task that is costly to run
 * often returns the milliseconds for which it is not to be woken.
 */
export class PeriodicTask {
  private readonly stopping = new AbortController();
  private alarm = new AbortController();
  private readonly finished: Promise<void>;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly logger: Logger,
    private readonly task: () => Promise<number> | Promise<void>,
  ) {
    this.finished = Promise.resolve().then(() => this.loop());
  }

  wake(): void {
    this.alarm.abort();
  }

  stop(): Promise<void> {
    this.stopping.abort();
    this.wake();
    return this.finished;
  }

  private async loop(): Promise<void> {
    for (let failing = false; !this.stopping.signal.aborted;) {
      this.alarm = new AbortController();
      let restMs = 0;
      try {
        restMs = Math.min((await this.task()) ?? 0, this.intervalMs);
        if (failing) this.logger.info({}, `${this.name} works again`);
        failing = false;
      } catch (err) {
        // Once for an outage, not once a second.
        if (!failing) this.logger.error({ err }, `${this.name} failed, and will keep trying`);
        failing = true;
      }
      if (restMs > 0) await pause(restMs, this.stopping);
      await pause(this.intervalMs - restMs, this.alarm);
    }
  }
}
