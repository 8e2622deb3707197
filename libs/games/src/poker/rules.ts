import {
  excerpt,
  randomBelow,
  type Game,
  type Outcome,
  type Random,
  type Seat,
} from '@ludus/match';
import { shuffled } from '../shuffle.ts';
import { FOLD, actionFor, isLegal, mainActions, replyFor, type Action } from './actions.ts';
import { act, startMatch } from './dealer.ts';
import {
  OPTIONS,
  blindsOf,
  canBet,
  isSeated,
  playerAt,
  type Options,
  type Player,
  type State,
} from './table.ts';
import { positionOf, potOf, shownNews, viewOf, type ShownEvent, type View } from './view.ts';

/** Survivors by chips, then the eliminated, later and richer first, then the forfeits. */
function standing({ forfeited, eliminated, stack }: Player): [stage: number, chips: number] {
  if (forfeited) return [0, 0];
  return eliminated ? [eliminated.hand, eliminated.stack] : [Infinity, stack];
}

function isAhead(one: Player, other: Player): boolean {
  const [stage, chips] = standing(one);
  const [otherStage, otherChips] = standing(other);
  return stage === otherStage ? chips > otherChips : stage > otherStage;
}

function netChips({ players, startingStack }: State, player: Player): number {
  const [first, second] = players;
  // Two seats are rated by the sign of their scores, which must then cancel and follow the ranks.
  if (players.length === 2 && first && second && (first.forfeited || second.forfeited)) {
    const other = player === first ? second : first;
    return startingStack * (Number(other.forfeited) - Number(player.forfeited));
  }
  return (player.forfeited ? 0 : player.stack) - startingStack;
}

export function outcomeOf(state: State): Outcome {
  return state.players.map((player) => ({
    rank: 1 + state.players.filter((other) => isAhead(other, player)).length,
    score: netChips(state, player),
    rounds: state.hand,
  }));
}

export type Rules = Game<State, Action, Options, View, ShownEvent>;

function drawShuffleSeed(random: Random): number {
  return randomBelow(random, 2 ** 21) * 2 ** 32 + randomBelow(random, 2 ** 32);
}

export function setup(
  headsUp: boolean,
  seats: number,
  options: Options,
  shuffleSeed: number,
): State {
  const state: State = {
    headsUp,
    maxHands: options.hands,
    startingStack: options.stack,
    blinds: blindsOf(options),
    players: Array.from({ length: seats }, (_, seat) => ({
      seat,
      stack: options.stack,
      paid: 0,
      cards: [],
      folded: false,
      acted: false,
      forfeited: false,
      eliminated: null,
    })),
    shuffleSeed,
    hand: 0,
    // It moves on before each hand, the first included.
    button: seats - 1,
    deck: [],
    board: [],
    price: 0,
    actor: null,
    lastHand: null,
    opening: [],
  };
  startMatch(state);
  return state;
}

function redeal(state: State, viewer: Seat, random: Random): void {
  const others = state.players.filter(({ seat }) => seat !== viewer);
  state.shuffleSeed = drawShuffleSeed(random);
  state.deck = shuffled([...state.deck, ...others.flatMap(({ cards }) => cards)], random);
  for (const other of others) other.cards = state.deck.splice(-2);
  state.opening = state.opening.map(({ to, event }) => {
    const holder = others.find(({ seat }) => event.kind === 'hand' && to[0] === seat);
    return { to, event: holder ? { ...event, cards: holder.cards } : event };
  });
}

const common: Omit<Rules, 'name' | 'summary' | 'seats' | 'setup'> = {
  rulesVersion: 1,
  options: OPTIONS,
  defaults: { moveMs: 1000, memoryMb: 512, onIllegal: 'forfeit' },
  winnings: {
    unit: 'chips',
    round: 'hand',
    standard: (options) => ({ unit: 'mbb', perUnit: 1000 / blindsOf(options).big }),
  },

  toAct: ({ actor }) => (actor === null ? [] : [actor]),

  view: viewOf,

  redeal,

  whyIllegal(state, seat, action) {
    const position = positionOf(state, seat);
    if (isLegal(action, position)) return undefined;
    const choices = JSON.stringify(mainActions(position, potOf(state)));
    return `${excerpt(JSON.stringify(action), 60)} is not among ${choices}, nor a raise between those`;
  },

  legalActions: (state, seat) => mainActions(positionOf(state, seat), potOf(state)),

  // As a reply of 0: a check where that is free, else a fold.
  substitute: (state, seat) => actionFor(0, positionOf(state, seat)),

  apply(state, turn) {
    const player = state.players.find(({ seat }) => seat === state.actor);
    const action = player && turn[player.seat];
    if (!player || !action) return [];
    state.opening = [];
    return shownNews(act(state, player, replyFor(action, player.stack)));
  },

  applyFault(state, seat, { kind }) {
    const player = playerAt(state, seat);
    if (!isSeated(player)) return [];
    if (kind !== 'illegal') player.forfeited = true;
    const endsMatch = state.headsUp && player.forfeited;
    return canBet(player) || endsMatch ? shownNews(act(state, player, FOLD)) : [];
  },

  // A bot that has lost its last chip may leave.
  excuses: (state, seat) => !isSeated(playerAt(state, seat)),

  outcome: (state) => (state.actor === null ? outcomeOf(state) : undefined),
};

export const headsUpRules: Rules = {
  ...common,
  name: 'poker',
  summary: "Heads-up no-limit Texas hold'em, played in duplicate",
  seats: { min: 2, max: 2 },
  setup: (seats, options, random) => setup(true, seats, options, drawShuffleSeed(random)),
};

export const tableRules: Rules = {
  ...common,
  name: 'poker-table',
  summary: "No-limit Texas hold'em for 2 to 9, with side pots, played in duplicate",
  seats: { min: 2, max: 9 },
  setup: (seats, options, random) => setup(false, seats, options, drawShuffleSeed(random)),
};
