import { Ticket, WorkerInfo } from '@ludus/contracts';
import type { Redis } from 'ioredis';
import { PRESENCE_MS } from './queue.ts';
import { readSeconds } from './redis-clock.ts';

/** The workers that have lately announced themselves and the jobs that they hold, in two hashes by name. */
export class RedisPresence {
  private readonly workersKey: string;
  /** Apart from the workers, which are read far more often. */
  private readonly heldKey: string;

  constructor(
    private readonly redis: Redis,
    prefix: string,
  ) {
    this.workersKey = `${prefix}:workers`;
    this.heldKey = `${prefix}:held`;
  }

  async announce(worker: WorkerInfo, held: readonly Ticket[]): Promise<void> {
    const entry = JSON.stringify({ ...worker, seenAt: await this.now() });
    await Promise.all([
      this.redis.hset(this.workersKey, worker.name, entry),
      this.redis.hset(this.heldKey, worker.name, JSON.stringify(held)),
    ]);
  }

  async withdraw(workerName: string): Promise<void> {
    const keys = [this.workersKey, this.heldKey];
    await Promise.all(keys.map((key) => this.redis.hdel(key, workerName)));
  }

  async heldJobs(): Promise<Ticket[]> {
    const texts = await this.redis.hvals(this.heldKey);
    // A worker of another job format has other tickets.
    return texts.flatMap((text) => Ticket.array().safeParse(JSON.parse(text)).data ?? []);
  }

  /** Also removes those that have gone silent. */
  async workers(): Promise<WorkerInfo[]> {
    const [texts, now] = await Promise.all([this.redis.hvals(this.workersKey), this.now()]);
    const entries = texts.map((text) => JSON.parse(text) as WorkerInfo & { seenAt: number });
    const isGone = ({ seenAt }: { seenAt: number }) => now - seenAt > PRESENCE_MS;
    await Promise.all(entries.filter(isGone).map(({ name }) => this.withdraw(name)));
    return entries.filter((entry) => !isGone(entry)).map((entry) => WorkerInfo.parse(entry));
  }

  private async now(): Promise<number> {
    return 1000 * (await readSeconds(this.redis));
  }
}
