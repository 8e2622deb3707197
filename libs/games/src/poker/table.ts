import type { Announcement, OptionSpecs, Seat } from '@ludus/match';
import type { Card } from './cards.ts';
import type { Category } from './hand-value.ts';

export type Options = Readonly<{
  hands: number;
  stack: number;
  bigBlind: number;
  smallBlind: number | null;
}>;

interface Blinds {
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

export interface Player {
  readonly seat: Seat;
  stack: number;
  /** In this hand, over all its streets. */
  paid: number;
  /** An eliminated seat is dealt cards too, unseen, so that the others' stay the same. */
  cards: Card[];
  /** Also true of an eliminated seat. */
  folded: boolean;
  /** On this street. Posting a blind is not acting. */
  acted: boolean;
  forfeited: boolean;
  /** The player's last hand, and its stack before that hand. */
  eliminated: { readonly hand: number; readonly stack: number } | null;
}

export interface Award {
  readonly chips: number;
  /** By seat. */
  readonly winners: readonly Seat[];
  /** None if all others folded. */
  readonly category: Category | null;
}

interface HandStart<Shown = Card> {
  readonly kind: 'hand';
  readonly cards: readonly Shown[];
  readonly button: Seat;
  readonly smallBlind: Seat;
  readonly bigBlind: Seat;
  /** By seat, less the blinds. A forfeited stack has left play, and is 0. */
  readonly stacks: readonly number[];
  /** The order of betting before the flop, then the eliminated seats. */
  readonly order: readonly Seat[];
}

export type Event<Shown = Card> =
  | HandStart<Shown>
  | { readonly kind: 'action'; readonly seat: Seat; readonly chips: number }
  | { readonly kind: 'board'; readonly cards: readonly Shown[] }
  | {
      readonly kind: 'showdown';
      readonly hands: readonly { readonly seat: Seat; readonly cards: readonly Shown[] }[];
    }
  | { readonly kind: 'pots'; readonly winners: readonly (readonly Seat[])[] };

export type News = Announcement<Event>[];

export interface State {
  /** The game `poker`, which shows no actions or cards, and ends when a blind cannot be paid. */
  readonly headsUp: boolean;
  readonly maxHands: number;
  readonly startingStack: number;
  readonly blinds: Blinds;
  readonly players: readonly Player[];
  /** With a hand's number, it alone decides that hand's shuffle. */
  shuffleSeed: number;
  /** Counted from 1. */
  hand: number;
  button: Seat;
  /** The undealt cards. */
  deck: Card[];
  board: Card[];
  /** What a player must have paid in this hand to stay in it. */
  price: number;
  /** None once the match is over. */
  actor: Seat | null;
  lastHand: {
    readonly hand: number;
    readonly board: readonly Card[];
    readonly awards: readonly Award[];
  } | null;
  /** What happened before the first turn, since `setup` can announce nothing. */
  opening: News;
}

export function playerAt({ players }: State, seat: Seat): Player {
  const player = players[seat];
  if (!player) throw new Error(`poker has no seat ${seat}`);
  return player;
}

/** Every player, clockwise from the left of this seat round to the seat itself. */
export function leftOf({ players }: State, seat: Seat): Player[] {
  return [...players.slice(seat + 1), ...players.slice(0, seat + 1)];
}

export const isSeated = (player: Player) => player.eliminated === null;
export const canBet = (player: Player) => !player.folded && player.stack > 0;
export const seatsOf = (players: readonly Player[]) => players.map(({ seat }) => seat);
