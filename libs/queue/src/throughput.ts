import type { Redis } from 'ioredis';
import { readSeconds } from './redis-clock.ts';

const HISTORY_SECONDS = 130;

/** Matches by the second in which they were stored, whichever process stored them. */
export interface Throughput {
  add(matches: number): Promise<void>;
  /** For each of the last whole seconds, oldest first. */
  history(): Promise<number[]>;
}

const secondsBefore = (now: number) =>
  Array.from({ length: HISTORY_SECONDS }, (_, index) => now - HISTORY_SECONDS + index);

export class InProcessThroughput implements Throughput {
  private readonly counts = new Map<number, number>();

  add(matches: number): Promise<void> {
    const now = Math.floor(Date.now() / 1000);
    this.counts.set(now, (this.counts.get(now) ?? 0) + matches);
    for (const second of this.counts.keys()) {
      if (second >= now - HISTORY_SECONDS) break;
      this.counts.delete(second);
    }
    return Promise.resolve();
  }

  history(): Promise<number[]> {
    const seconds = secondsBefore(Math.floor(Date.now() / 1000));
    return Promise.resolve(seconds.map((second) => this.counts.get(second) ?? 0));
  }
}

/** A hash with a field for each second of Redis's clock. */
export class RedisThroughput implements Throughput {
  constructor(
    private readonly redis: Redis,
    readonly key: string,
    private readonly reach: <Value>(work: () => Promise<Value>) => Promise<Value>,
  ) {}

  add(matches: number): Promise<void> {
    return this.reach(async () => {
      const now = await readSeconds(this.redis);
      // Whoever begins a second clears the old ones away.
      if ((await this.redis.hincrby(this.key, String(now), matches)) > matches) return;
      const seconds = await this.redis.hkeys(this.key);
      const old = seconds.filter((second) => Number(second) < now - HISTORY_SECONDS);
      if (old.length > 0) await this.redis.hdel(this.key, ...old);
    });
  }

  history(): Promise<number[]> {
    return this.reach(async () => {
      const seconds = secondsBefore(await readSeconds(this.redis)).map(String);
      return (await this.redis.hmget(this.key, ...seconds)).map(Number);
    });
  }
}
