interface Entry {
  readonly width: number;
  /** Until it has been let in. */
  admit: (() => void) | undefined;
}

/** Lets jobs through in the order of arrival. One that takes several of the slots waits until they are free. */
export class Semaphore {
  private readonly entries = new Set<Entry>();

  constructor(private readonly slots: number) {}

  /** A job may begin once `turn` resolves, or at once without one. It must `leave`, begun or not. */
  enter(width: number): { turn: Promise<unknown> | undefined; leave: () => void } {
    const entry: Entry = { width: Math.min(width, this.slots), admit: undefined };
    const turn = new Promise<void>((resolve) => (entry.admit = resolve));
    this.entries.add(entry);
    this.admit();
    return {
      turn: entry.admit ? turn : undefined,
      leave: () => {
        this.entries.delete(entry);
        this.admit();
      },
    };
  }

  private admit(): void {
    let taken = 0;
    for (const entry of this.entries) {
      taken += entry.width;
      if (taken > this.slots) return;
      entry.admit?.();
      entry.admit = undefined;
    }
  }
}
