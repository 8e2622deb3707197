/** Lets jobs through in the order of arrival: any number together, or one alone. */
export class Gate {
  /** The jobs that have yet to leave, and whether each wants to be alone. */
  private readonly inside = new Map<Promise<void>, boolean>();

  /** A job may begin once `turn` resolves, or at once without one. It must `leave`, begun or not. */
  enter(alone: boolean): { turn: Promise<unknown> | undefined; leave: () => void } {
    const ahead = [...this.inside].flatMap(([left, itsAlone]) => (alone || itsAlone ? [left] : []));
    let open = (): void => undefined;
    const left = new Promise<void>((resolve) => (open = resolve));
    this.inside.set(left, alone);
    return {
      turn: ahead.length > 0 ? Promise.all(ahead) : undefined,
      leave: () => {
        this.inside.delete(left);
        open();
      },
    };
  }
}
