// A fault may be down to an earlier match in a warm sandbox, or to a busy machine. So where its cause is
// in doubt, the match is played once more, carefully: in fresh sandboxes, where every fault counts.
// A repeat must be no second try at a lost match. If the bot could have brought the fault about, the
// repeat clears it only by going the way of the first play up to that point.

import type { Answer } from '@ludus/match';

/** A first play cannot be finished. */
export class Doubt extends Error {}

/** From a player that could have brought the doubt about itself. It comes with the fault as it stands. */
export class Suspicion extends Doubt {
  constructor(readonly answer: Answer) {
    super(`a process ${answer.fault?.message ?? 'failed'}`);
  }
}

/** A first play with a fault that its bot could have brought about. */
export class SuspectPlay<Value> {
  constructor(
    readonly reason: string,
    /** The careful repeat. It gives nothing if it goes another way before the fault. */
    readonly retrace: () => Promise<Value | undefined>,
    /** The first play, with the fault counted. */
    readonly charge: () => Value | Promise<Value>,
  ) {}
}

export type OnDoubt = (reason: string) => void;

interface Plays<Value> {
  readonly first: () => Promise<Value | SuspectPlay<Value>>;
  /** The careful play after a Doubt. Without one, the Doubt goes on to whoever runs the whole match. */
  readonly repeat?: () => Promise<Value>;
}

/** Gives the play that counts. */
export async function settle<Value>(
  { first, repeat }: Plays<Value>,
  onDoubt: OnDoubt,
): Promise<Value> {
  let play;
  try {
    play = await first();
  } catch (error) {
    if (!repeat || !(error instanceof Doubt)) throw error;
    onDoubt(error.message);
    return repeat();
  }
  if (!(play instanceof SuspectPlay)) return play;
  onDoubt(play.reason);
  return (await play.retrace()) ?? play.charge();
}
