import type { Limits } from '@ludus/contracts';
import { createRandom, type Adapter } from '@ludus/match';
import { PROGRAM_FILE } from '@ludus/programs/for-hosts';
import ivm from 'isolated-vm';
import { setFlagsFromString } from 'node:v8';
import { SEMI_SPACE_MB } from '../node-settings.ts';
import { followClock, guest, type Dispatch } from './guest.ts';

/** `Symbol.for` outlives a context, and a new isolate costs less than collecting many dead contexts. */
const MATCHES_PER_ISOLATE = 48;
/** Making a context empties the processor's caches, so quick matches go faster if several are made at once. */
const MAX_SPARE_SCOPES = 16;
/** A spare context is on the bot's heap, where it takes about a hundredth of this. */
const MEMORY_MB_PER_SPARE = 16;
/** A search that builds a tree gains little from more. */
const MAX_SEMI_SPACE_MB = 8;
const MEMORY_PER_SEMI_SPACE = 32;
/** V8's young generation is two semi-spaces, and as much as one for large objects. */
const SEMI_SPACES_IN_YOUNG = 3;

/**
 * A young generation that may grow with the limit spares a bot that allocates much of its collecting.
 * isolated-vm allows it on top of `memoryLimit`, so the growth is taken off that.
 */
export function createIsolate(memoryMb: number): ivm.Isolate {
  // Some versions of V8 round it up to a power of two.
  const share = 2 ** Math.floor(Math.log2(memoryMb / MEMORY_PER_SEMI_SPACE));
  const semiSpaceMb = Math.max(SEMI_SPACE_MB, Math.min(share, MAX_SEMI_SPACE_MB));
  // V8 reads this as it makes a heap, so it changes no heap that exists.
  setFlagsFromString(`--max-semi-space-size=${semiSpaceMb}`);
  const growthMb = SEMI_SPACES_IN_YOUNG * (semiSpaceMb - SEMI_SPACE_MB);
  return new ivm.Isolate({ memoryLimit: memoryMb - growthMb });
}

/** A context in which the guest has run, and nothing else. It serves for one match. */
export interface Scope {
  readonly context: ivm.Context;
  readonly dispatch: ivm.Reference<Dispatch>;
}

/** An isolate that holds one bot's script, and makes its contexts. */
export class CompiledBot {
  readonly script: ivm.Script;
  private readonly isolate: ivm.Isolate;
  private readonly guest: ivm.Script;
  private readonly mostAtOnce: number;
  private spares: Scope[] = [];
  private taken = 0;

  constructor(source: string, adapter: Adapter, limits: Limits) {
    const { memoryMb, logKb, replyKb } = limits;
    const namesTemporal = source.includes('Temporal');
    const values = [createRandom, followClock, adapter, namesTemporal, logKb * 1024, replyKb * 1024]
      .map(String)
      .join();
    this.mostAtOnce = Math.min(MAX_SPARE_SCOPES, Math.ceil(memoryMb / MEMORY_MB_PER_SPARE));
    this.isolate = createIsolate(memoryMb);
    // Strict, so that a bot cannot reach the guest's functions through `caller`.
    this.guest = this.isolate.compileScriptSync(`'use strict';(${String(guest)})(${values})`, {
      filename: 'ludus',
    });
    // The script's last value would otherwise be copied out of the isolate.
    this.script = this.isolate.compileScriptSync(`${source}\n;void 0`, { filename: PROGRAM_FILE });
  }

  get isSpent(): boolean {
    return this.taken >= MATCHES_PER_ISOLATE;
  }

  /** Makes no more ahead than are `expected` to be taken, this one among them. */
  takeScope(expected: number): Scope {
    if (this.spares.length === 0) {
      // A timeout in an isolate's first match is final, so that match has the heap to itself.
      const most =
        this.taken === 0 ? 1 : Math.min(this.mostAtOnce, MATCHES_PER_ISOLATE - this.taken);
      this.spares = Array.from({ length: Math.min(expected, most) }, () =>
        this.isolate.createContextSync(),
      ).map((context) => ({
        context,
        dispatch: this.guest.runSync(context, { reference: true }) as ivm.Reference<Dispatch>,
      }));
    }
    const scope = this.spares.pop();
    if (!scope) throw new Error('no context was made');
    this.taken++;
    return scope;
  }

  heapFits(): boolean {
    if (this.isolate.isDisposed) return false;
    // One large allocation gets past isolated-vm's own limit.
    const heap = this.isolate.getHeapStatisticsSync();
    return heap.used_heap_size <= heap.heap_size_limit;
  }

  dispose(): void {
    if (!this.isolate.isDisposed) this.isolate.dispose();
  }
}
