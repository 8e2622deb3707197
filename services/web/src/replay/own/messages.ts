// A user's game is a stranger's code, and the app's origin holds the token. So the page opens a sandboxed
// frame, which has no origin and no network, and the frame runs the code in a worker, which cannot hang
// the page. The page ends both by removing the frame.

import type { GameOutline, PublicReplay } from '@ludus/contracts';
import type { OptionValues } from '@ludus/match';

/** The global under which the worker finds the game's script. */
export const SCRIPT_NAME = 'ludusGame';
export const MAX_SHOWN = 200_000;

export interface Opening {
  readonly outline: GameOutline;
  readonly setup: { seats: number; options: OptionValues; seed: number };
  readonly replay: Pick<PublicReplay, 'turns' | 'faults'>;
}

/** The match, which is answered with its actions in words. Then turns, each answered with its position as text. */
export type Question = Opening | number;
