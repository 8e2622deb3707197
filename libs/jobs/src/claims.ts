import type { Claim, Job, Ticket } from '@ludus/contracts';
import type { Queue } from '@ludus/queue';

/**
 * Tells the scheduler how far one worker is with each job. A claim outlasts only a worker that dies,
 * which sets that apart from every other way of losing a job.
 */
export class Claims {
  private readonly held = new Map<Ticket, Claim>();
  private readonly unsent = new Set<Ticket>();
  /** A long batch tells only of its first move until it has outlasted its time, and the scheduler allows for that. */
  private readonly quietUntil = new WeakMap<Ticket, number>();

  constructor(
    private readonly queue: Queue,
    private readonly worker: string,
  ) {}

  /** Sent before it resolves, since the next thing that the job does may kill the worker. */
  begin({ ticket, limitMs = 0 }: Job, stage: Claim['stage']): Promise<void> {
    this.quietUntil.set(ticket, performance.now() + limitMs);
    this.held.set(ticket, { worker: this.worker, stage, steps: 0 });
    return this.send(ticket);
  }

  /** Called for every move, and sent with the next flush. */
  advance(ticket: Ticket): void {
    const hasMoved = this.held.get(ticket)?.steps !== 0;
    if (hasMoved && performance.now() < (this.quietUntil.get(ticket) ?? 0)) return;
    for (const [each, claim] of this.held) {
      // A job that waits its turn is as lively as those ahead of it.
      if (each !== ticket && claim.stage !== 'waiting') continue;
      claim.steps++;
      this.unsent.add(each);
    }
  }

  release(ticket: Ticket): Promise<void> {
    this.held.delete(ticket);
    return this.send(ticket);
  }

  async flush(): Promise<void> {
    await Promise.all([...this.unsent].map((ticket) => this.send(ticket)));
  }

  private async send(ticket: Ticket): Promise<void> {
    this.unsent.delete(ticket);
    // Play goes on while Redis is away.
    await this.queue.claim(ticket, this.held.get(ticket)).catch(() => this.unsent.add(ticket));
  }
}
