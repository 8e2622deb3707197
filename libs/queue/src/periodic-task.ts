import type { Logger } from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';

/** Runs a task at intervals and whenever it is woken, never twice at once. */
export class PeriodicTask {
  private stopped = false;
  private alarm = new AbortController();
  private readonly finished: Promise<void>;

  constructor(
    private readonly name: string,
    private readonly intervalMs: number,
    private readonly logger: Logger,
    private readonly task: () => Promise<void>,
  ) {
    this.finished = Promise.resolve().then(() => this.loop());
  }

  wake(): void {
    this.alarm.abort();
  }

  stop(): Promise<void> {
    this.stopped = true;
    this.wake();
    return this.finished;
  }

  private async loop(): Promise<void> {
    for (let failing = false; !this.stopped;) {
      this.alarm = new AbortController();
      try {
        await this.task();
        if (failing) this.logger.info({}, `${this.name} works again`);
        failing = false;
      } catch (err) {
        // Once for an outage, not once a second.
        if (!failing) this.logger.error({ err }, `${this.name} failed, and will keep trying`);
        failing = true;
      }
      await sleep(this.intervalMs, undefined, { signal: this.alarm.signal }).catch(() => undefined);
    }
  }
}
