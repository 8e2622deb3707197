import type { Announcement, Game, Outcome, Random, Seat } from '@ludus/match';
import { shuffled } from '../shuffle.ts';
import {
  COLOURS,
  DRAW_TWO,
  REVERSE,
  SKIP,
  WILD,
  WILD_DRAW_FOUR,
  asHeld,
  createDeck,
  isWild,
  makeCard,
  pointsIn,
  type Card,
} from './cards.ts';

const HAND_SIZE = 7;
export const MAX_TURNS = 2000;
const PENALTIES = new Map([
  [DRAW_TWO, 2],
  [WILD_DRAW_FOUR, 4],
]);

export type Options = Readonly<Record<string, never>>;

/** `keep` declines to play the card just drawn. */
export type Action = Card | 'draw' | 'keep';

export interface Player {
  /** In the order in which the cards came. */
  hand: Card[];
  forfeited: boolean;
}

export interface State {
  readonly players: readonly Player[];
  /** Its top is the array's end. */
  drawPile: Card[];
  /** Those under the top card. */
  discards: Card[];
  top: Card;
  direction: 1 | -1;
  mover: Seat;
  /** The mover has drawn a playable card, now the last of its hand, and must play or keep it. */
  hasDrawn: boolean;
  /** Finished ones. Drawing a card and playing it is one turn. */
  turns: number;
}

export interface View {
  readonly hand: readonly Card[];
  readonly top: Card;
  readonly direction: 1 | -1;
  readonly handSizes: readonly number[];
  /** The card that this seat must play or keep. */
  readonly drawn: Card | null;
}

export type Event =
  | { readonly kind: 'played'; readonly seat: Seat; readonly card: Card }
  | { readonly kind: 'dealt'; readonly cards: readonly Card[] }
  | { readonly kind: 'took'; readonly seat: Seat; readonly count: number }
  | { readonly kind: 'forfeited'; readonly seat: Seat };

function playerIn({ players }: State, seat: Seat): Player {
  const player = players[seat];
  if (!player) throw new Error(`uno: there is no seat ${seat}`);
  return player;
}

const stillPlaying = ({ players }: State) => players.filter(({ forfeited }) => !forfeited);

export const drawnBy = (state: State, seat: Seat): Card | undefined =>
  state.hasDrawn && seat === state.mover ? playerIn(state, seat).hand.at(-1) : undefined;

/** Never called once everyone has forfeited. */
function seatAfter(state: State, seat: Seat): Seat {
  const next = (seat + state.direction + state.players.length) % state.players.length;
  return playerIn(state, next).forfeited ? seatAfter(state, next) : next;
}

function fits(card: Card, hand: readonly Card[], top: Card): boolean {
  if (card.value === WILD_DRAW_FOUR) return !hand.some(({ colour }) => colour === top.colour);
  return card.value === WILD || card.value === top.value || card.colour === top.colour;
}

const isSame = (one: Card, other: Card) => one.value === other.value && one.colour === other.colour;

function isCard(action: unknown): action is Card {
  const { value, colour, ...surplus } = Object(action) as Record<string, unknown>;
  return (
    Number.isInteger(value) &&
    [...COLOURS, 'W'].some((each) => each === colour) &&
    Object.keys(surplus).length === 0
  );
}

function whyUnplayable(state: State, seat: Seat, card: Card): string | undefined {
  const { hand } = playerIn(state, seat);
  const held = asHeld(card);
  const drawn = drawnBy(state, seat);
  if (!hand.some((each) => isSame(each, held))) return 'it is not in the hand';
  if (card.colour === 'W') return `a wild needs one of the colours ${COLOURS.join(', ')}`;
  if (drawn && !isSame(drawn, held)) return `only the card just drawn, ${makeCard(drawn)}, may be`;
  if (fits(held, hand, state.top)) return undefined;
  return isWild(card)
    ? `the hand has a card of the current colour, ${state.top.colour}`
    : `it matches neither the value nor the colour of ${makeCard(state.top)}`;
}

/** Fewer cards are taken if the piles run out. */
function take(state: State, seat: Seat, wanted: number, random: Random): Announcement<Event>[] {
  if (state.drawPile.length < wanted) {
    state.drawPile.unshift(...shuffled(state.discards, random));
    state.discards = [];
  }
  const cards = state.drawPile.splice(-wanted).reverse();
  playerIn(state, seat).hand.push(...cards);
  return [
    { to: [seat], event: { kind: 'dealt', cards } },
    { to: 'all', event: { kind: 'took', seat, count: cards.length } },
  ];
}

function endTurn(state: State, next = seatAfter(state, state.mover)): void {
  state.mover = next;
  state.hasDrawn = false;
  state.turns++;
}

function draw(state: State, random: Random): Announcement<Event>[] {
  const { hand } = playerIn(state, state.mover);
  const sizeBefore = hand.length;
  const announcements = take(state, state.mover, 1, random);
  const drawn = hand[sizeBefore];
  if (drawn && fits(drawn, hand, state.top)) state.hasDrawn = true;
  else endTurn(state);
  return announcements;
}

function play(state: State, card: Card, random: Random): Announcement<Event>[] {
  const seat = state.mover;
  const { hand } = playerIn(state, seat);
  const held = asHeld(card);
  hand.splice(
    hand.findLastIndex((each) => isSame(each, held)),
    1,
  );
  state.discards.push(asHeld(state.top));
  state.top = card;
  if (card.value === REVERSE) state.direction = state.direction === 1 ? -1 : 1;

  const next = seatAfter(state, seat);
  const penalty = PENALTIES.get(card.value);
  const missesTurn =
    penalty !== undefined ||
    card.value === SKIP ||
    (card.value === REVERSE && stillPlaying(state).length === 2);
  endTurn(state, missesTurn ? seatAfter(state, next) : next);
  return [
    { to: 'all', event: { kind: 'played', seat, card } },
    ...(penalty === undefined ? [] : take(state, next, penalty, random)),
  ];
}

/** An empty hand beats a hand of zeros, and any hand beats a forfeit. */
function burdenOf({ hand, forfeited }: Player): number {
  if (forfeited) return Infinity;
  return hand.length === 0 ? -1 : pointsIn(hand);
}

function outcomeOf({ players }: State): Outcome {
  const burdens = players.map(burdenOf);
  const least = Math.min(...burdens);
  const hasWinner = burdens.indexOf(least) === burdens.lastIndexOf(least);
  return players.map((player) => {
    const burden = burdenOf(player);
    const others = players.filter((other) => other !== player);
    return {
      rank: 1 + burdens.filter((other) => other < burden).length,
      score: hasWinner && burden === least ? pointsIn(others.flatMap(({ hand }) => hand)) : 0,
    };
  });
}

export const rules: Game<State, Action, Options, View, Event> = {
  name: 'uno',
  summary: 'The card game for 2 to 10: match the colour or the value, and empty your hand first',
  rulesVersion: 1,
  seats: { min: 2, max: 10 },
  options: {},
  defaults: { moveMs: 1000, memoryMb: 512, onIllegal: 'forfeit' },

  setup(seats, _options, random) {
    const drawPile = shuffled(createDeck(), random);
    const players = Array.from({ length: seats }, () => ({
      hand: drawPile.splice(-HAND_SIZE),
      forfeited: false,
    }));
    const [top, ...passedOver] = drawPile.splice(
      drawPile.findLastIndex(({ value }) => value < SKIP),
    );
    // Ten hands leave 38 cards, and only 32 are not numbers.
    if (!top) throw new Error(`uno: no card is left after dealing to ${seats}`);
    drawPile.unshift(...passedOver);
    return {
      players,
      drawPile,
      discards: [],
      top,
      direction: 1,
      mover: 0,
      hasDrawn: false,
      turns: 0,
    };
  },

  toAct: ({ mover }) => [mover],

  view: (state, seat) => ({
    hand: playerIn(state, seat).hand,
    top: state.top,
    direction: state.direction,
    handSizes: state.players.map(({ hand }) => hand.length),
    drawn: drawnBy(state, seat) ?? null,
  }),

  redeal(state, seat, random) {
    const others = state.players.filter((_, other) => other !== seat);
    const unseen = shuffled([...state.drawPile, ...others.flatMap(({ hand }) => hand)], random);
    for (const player of others) player.hand = unseen.splice(0, player.hand.length);
    state.drawPile = unseen;
  },

  whyIllegal(state, seat, action: unknown) {
    if (action === 'draw') return state.hasDrawn ? 'a card has been drawn already' : undefined;
    if (action === 'keep') return state.hasDrawn ? undefined : 'no card has been drawn';
    if (!isCard(action))
      return 'an action is "draw", "keep" or a card such as {"value": 7, "colour": "R"}';
    const reason = whyUnplayable(state, seat, action);
    return reason && `${makeCard(action)} cannot be played: ${reason}`;
  },

  legalActions(state, seat) {
    const { hand } = playerIn(state, seat);
    const playable = (state.hasDrawn ? hand.slice(-1) : hand)
      .filter((card) => fits(card, hand, state.top))
      .filter((card, index, cards) => index === cards.findIndex((each) => isSame(each, card)))
      .flatMap((card) => (isWild(card) ? COLOURS.map((colour) => ({ ...card, colour })) : card));
    return [...playable, state.hasDrawn ? 'keep' : 'draw'];
  },

  apply(state, turn, random) {
    const action = turn[state.mover];
    if (!action) throw new Error(`uno: seat ${state.mover} did not act`);
    if (action === 'draw') return draw(state, random);
    if (action !== 'keep') return play(state, action, random);
    endTurn(state);
    return [];
  },

  applyFault(state, seat) {
    const player = playerIn(state, seat);
    // One that forfeited by an illegal move still listens, and so may fail again.
    if (player.forfeited) return [];
    player.forfeited = true;
    state.drawPile.unshift(...player.hand.splice(0));
    if (seat === state.mover && stillPlaying(state).length > 0) {
      state.mover = seatAfter(state, seat);
      state.hasDrawn = false;
    }
    return [{ to: 'all', event: { kind: 'forfeited', seat } }];
  },

  outcome(state) {
    const playing = stillPlaying(state);
    const isOver =
      playing.length < 2 ||
      playing.some(({ hand }) => hand.length === 0) ||
      state.turns >= MAX_TURNS;
    return isOver ? outcomeOf(state) : undefined;
  },
};
