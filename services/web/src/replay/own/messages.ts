// A user's game is a stranger's code, and the app's origin holds the token. So the page opens a sandboxed
// frame, which has no origin and no network, and the frame runs the code in a worker, which cannot hang
// the page. The page ends both by removing the frame.

import type { GameOutline, PublicReplay } from '@ludus/contracts';
import type { OptionValues } from '@ludus/match';

/** The global under which the worker finds the game's script. */
export const SCRIPT_NAME = 'ludusGame';
export const MAX_SHOWN = 200_000;

/** What a worker is told first. Without the seed there is no `setup`, and it can only describe. */
export interface Opening {
  readonly outline: GameOutline;
  readonly setup: { seats: number; options: OptionValues; seed: number } | undefined;
  readonly replay: Pick<PublicReplay, 'turns' | 'faults'>;
}

export type Question =
  | { readonly kind: 'open'; readonly opening: Opening }
  /** Answered with `words` by turn and seat, and the first `problem` that left one out. */
  | { readonly kind: 'describe' }
  /** Both are answered with a position as text: the game's drawing, or its state as JSON. */
  | { readonly kind: 'draw' | 'dump'; readonly turn: number }
  /** Answered with SVG, or with nothing if the game has no `drawSvg`. */
  | { readonly kind: 'picture'; readonly turn: number };
