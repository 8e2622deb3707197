import type { OptionSpecs } from '@ludus/match';

export type Options = Readonly<{
  hands: number;
  stack: number;
  bigBlind: number;
  smallBlind: number | null;
}>;

export interface Blinds {
  readonly big: number;
  readonly small: number;
}

/** Raises have no minimum and no cap, so only the chips in play bound the length of a hand. */
const MAX_STACK = 100_000;

export const OPTIONS: OptionSpecs<Options> = {
  hands: {
    kind: 'integer',
    summary: 'the most hands in a match',
    min: 1,
    max: 10_000,
    default: 100,
  },
  stack: {
    kind: 'integer',
    summary: "each seat's chips at the start",
    min: 1,
    max: MAX_STACK,
    default: 1000,
  },
  bigBlind: {
    kind: 'integer',
    summary: 'the big blind; more than the stack counts as the stack',
    min: 1,
    max: MAX_STACK,
    default: 10,
  },
  smallBlind: {
    kind: 'integer',
    summary: 'the small blind: half the big one unless set, and never more than it',
    min: 1,
    max: MAX_STACK,
    default: null,
  },
};

/** Cut down to what every seat can pay, so that the first hand is always dealt. */
export function blindsOf({ stack, bigBlind, smallBlind }: Options): Blinds {
  const big = Math.min(bigBlind, stack);
  return { big, small: Math.min(smallBlind ?? Math.ceil(big / 2), big) };
}
