import type { Entrant } from '@ludus/contracts';

/** In place of a worker's words, which may name a deleted bot or quote its output. */
export const WORKERS_FAILED = 'workers failed on it, beside a bot that has since been deleted';

/** The entrants that leave an evaluation, and how the rest are numbered afterwards. */
export class Departure {
  readonly entrants: number[] = [];
  /** What the evaluation called them. */
  readonly labels: string[] = [];
  private readonly places = [0];

  constructor(all: readonly Entrant[], leaves: (entrant: Entrant) => boolean) {
    all.forEach((entrant, index) => {
      if (leaves(entrant)) {
        this.entrants.push(index);
        this.labels.push(entrant.name);
      }
      this.places.push(index + 1 - this.entrants.length);
    });
  }

  has(entrant: number): boolean {
    return this.placeOf(entrant) === this.placeOf(entrant + 1);
  }

  /** How many that stay come before it. */
  placeOf(entrant: number): number {
    return this.places[Math.min(entrant, this.places.length - 1)] ?? 0;
  }

  /** Of a list that goes by entrant. */
  without<Item>(items: readonly Item[]): Item[] {
    return items.filter((_, entrant) => !this.has(entrant));
  }
}
