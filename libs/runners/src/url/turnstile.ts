/** Lets so many in at a time, in the order in which they came. */
export class Turnstile {
  private readonly waiting = new Set<() => void>();

  constructor(private room: number) {}

  /** Resolves to the way out, which counts only once. An abort ends the wait. */
  async enter(signal: AbortSignal): Promise<() => void> {
    signal.throwIfAborted();
    if (this.room > 0) this.room--;
    else await this.wait(signal);
    let inside = true;
    return () => {
      if (!inside) return;
      inside = false;
      const [next] = this.waiting;
      if (next) next();
      else this.room++;
    };
  }

  private wait(signal: AbortSignal): Promise<void> {
    return new Promise((resolve, reject) => {
      const end = () => {
        this.waiting.delete(end);
        signal.removeEventListener('abort', end);
        if (signal.aborted) reject(signal.reason as Error);
        else resolve();
      };
      this.waiting.add(end);
      signal.addEventListener('abort', end);
    });
  }
}
