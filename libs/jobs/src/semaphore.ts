interface Place {
  readonly width: number;
  /** Until it has been let in. */
  admit: (() => void) | undefined;
}

/** A job may begin once its turn resolves, or at once without one. */
type Turn = Promise<unknown> | undefined;

export interface Entry {
  readonly turn: Turn;
  /** If it has fewer slots, it gives them up and waits for so many. */
  widen(width: number): Turn;
  /** It must, begun or not. */
  leave(): void;
}

/** Lets jobs through in the order of arrival. One that takes several of the slots waits until they are free. */
export class Semaphore {
  private readonly places = new Set<Place>();

  constructor(private readonly slots: number) {}

  enter(width: number): Entry {
    let place: Place = { width: 0, admit: undefined };
    const widen = (wanted: number) => {
      if (Math.min(wanted, this.slots) <= place.width) return undefined;
      this.places.delete(place);
      place = { width: Math.min(wanted, this.slots), admit: undefined };
      const turn = new Promise<void>((resolve) => (place.admit = resolve));
      this.places.add(place);
      this.admit();
      return place.admit ? turn : undefined;
    };
    const leave = () => {
      this.places.delete(place);
      // Work that was given up on may go on for a moment, and must not come back in.
      place = { width: Infinity, admit: undefined };
      this.admit();
    };
    return { turn: widen(width), widen, leave };
  }

  private admit(): void {
    let taken = 0;
    for (const place of this.places) {
      taken += place.width;
      if (taken > this.slots) return;
      place.admit?.();
      place.admit = undefined;
    }
  }
}
