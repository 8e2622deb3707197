// Twins are pairings of other evaluations with the same identity. Their results and replays are copied,
// so that deleting one evaluation takes nothing from another. Only those of the same owner or an admin
// count, as a member could delete each result of a bot with randomness of its own until a good one is left.

import { makeReplayFile, splitReplayFile } from '@ludus/match/node';
import type { Store, StoredPairing, StoredResult } from '@ludus/store';
import type { Batch } from './batch-log.ts';
import { matchesIn, type Scheduled } from './kind.ts';

/** All begin at sample 0, so the fullest few hold nearly everything that the rest do. */
const MAX_TWINS = 3;

type Twin = Pick<StoredPairing, 'evaluation' | 'pairing' | 'shift'>;

/** What one pairing can take from its twins. */
export class ReuseSource {
  private readonly rotations: number[];

  private constructor(
    private readonly store: Store,
    private readonly evaluation: Scheduled,
    private readonly pairing: StoredPairing,
    private readonly twins: readonly Twin[],
  ) {
    this.rotations = evaluation.kind.rotationsOf(evaluation.spec, pairing.members);
  }

  static async of(store: Store, evaluation: Scheduled, pairing: StoredPairing) {
    const { spec, owner } = evaluation;
    const twins = spec.fresh ? [] : await store.pairings.twinsOf(pairing, owner, MAX_TWINS);
    return new ReuseSource(store, evaluation, pairing, twins);
  }

  /** Whether the samples from `first` on can be reused, and for how many of the next `most` that holds. */
  async stretchAt(first: number, most: number): Promise<{ reusable: boolean; samples: number }> {
    const { results } = this.store;
    let end = first + most;
    for (const twin of this.twins) {
      if ((await this.results(twin, first, 1)).length > 0) {
        if (!(await this.replayFile(twin, first))) continue;
        const last = await results.edgeOf(twin, 'last', first, first + most);
        return { reusable: true, samples: (last ?? first) + 1 - first };
      }
      // Where one sample's input differs, the next one's mostly does too.
      if (!this.evaluation.kind.reuse.countSameInputs)
        end = (await results.edgeOf(twin, 'first', first + 1, end)) ?? end;
    }
    return { reusable: false, samples: end - first };
  }

  /** The samples from `first` on that one stored batch holds, if any does. */
  async batchAt(first: number, most: number): Promise<Batch | undefined> {
    const size = this.rotations.length;
    for (const twin of this.twins) {
      if ((await this.results(twin, first, 1)).length === 0) continue;
      const stored = await this.replayFile(twin, first);
      if (!stored) continue;
      const lines = (await splitReplayFile(stored.file)).slice((first - stored.firstSample) * size);
      const results = await this.results(
        twin,
        first,
        Math.min(most, Math.ceil(lines.length / size)),
      );
      const replays = results.map(({ sample, rotation }) => {
        const line = lines[(sample - first) * size + (size > 1 ? rotation : 0)];
        if (line === undefined) throw new Error(`the stored replays lack sample ${sample}`);
        return line;
      });
      const [origin] = results;
      if (origin)
        return {
          worker: origin.worker,
          attempt: origin.attempt,
          source: stored.source,
          results,
          replayFile: await makeReplayFile(replays),
        };
    }
    return undefined;
  }

  /**
   * A match without its replay is played again, so that a new evaluation can show every match.
   * So is one that is being voided.
   */
  private async replayFile(twin: Twin, sample: number) {
    const key = { ...twin, sample, rotation: 0 };
    const stored = await this.store.results.findReplayFile(twin.evaluation, key);
    if (!stored?.file.length) return undefined;
    const source = await this.store.batches.find({ ...twin, firstSample: stored.firstSample });
    if (!source || (await this.store.workers.findVoiding(source))) return undefined;
    if (this.evaluation.kind.reuse.needsLogs && source.pruned > 0) return undefined;
    return { ...stored, source };
  }

  /** Whole samples without a gap, in this pairing's order. Each keeps the twin's rotation. */
  private async results(twin: Twin, first: number, most: number): Promise<StoredResult[]> {
    const { store, evaluation, pairing, rotations } = this;
    const samples =
      (await evaluation.kind.reuse.countSameInputs?.(store, pairing, twin, first, most)) ?? most;
    const stored = await store.results.range(twin, first, first + samples);
    const seats = pairing.members.length;
    const byPlace = new Map(
      stored.map((result) => [result.sample * seats + result.rotation, result]),
    );
    const results: StoredResult[] = [];
    for (let sample = first; sample < first + samples; sample++) {
      const wanted = rotations.slice(
        0,
        matchesIn(evaluation, pairing, { firstSample: sample, samples: 1 }),
      );
      const found = wanted.flatMap(
        (rotation) =>
          byPlace.get(sample * seats + ((rotation + seats - pairing.shift + twin.shift) % seats)) ??
          [],
      );
      if (found.length < wanted.length) break;
      results.push(...found);
    }
    return results;
  }
}
