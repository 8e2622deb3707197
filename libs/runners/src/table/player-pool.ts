import { LRUCache } from 'lru-cache';
import type { Player } from './player.ts';

const IDLE_MB = 600;
const IDLE_MS = 60_000;

/** Keeps idle players warm, since the pairings of a tournament take turns. */
export class PlayerPool {
  private readonly alive = new Set<Player>();
  private readonly closing = new Set<Promise<unknown>>();
  private readonly idle = new LRUCache<Player, string>({
    maxSize: IDLE_MB,
    sizeCalculation: (_key, player) => player.footprintMb,
    ttl: IDLE_MS,
    ttlAutopurge: true,
    dispose: (_key, player, reason) => {
      if (reason !== 'delete') this.discard(player);
    },
  });

  /** An idle one with this key, if there is one. */
  take(key: string): Player | undefined {
    const player = [...this.idle.entries()].find(([, its]) => its === key)?.[0];
    if (player) this.idle.delete(player);
    return player;
  }

  adopt(player: Player): Player {
    this.alive.add(player);
    return player;
  }

  giveBack(key: string, player: Player): void {
    if (player.usable) this.idle.set(player, key);
    else this.discard(player);
  }

  discard(player: Player): void {
    if (!this.alive.delete(player)) return;
    const closed: Promise<unknown> = player.close().finally(() => this.closing.delete(closed));
    this.closing.add(closed);
  }

  discardIdle(isUnwanted: (key: string) => boolean): void {
    for (const [player, key] of [...this.idle.entries()]) {
      if (!isUnwanted(key)) continue;
      this.idle.delete(player);
      this.discard(player);
    }
  }

  async close(): Promise<void> {
    for (const player of this.alive) this.discard(player);
    this.idle.clear();
    await Promise.all(this.closing);
  }
}
