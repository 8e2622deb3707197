import { createRandom, type Seat } from '@ludus/match';
import { shuffled } from '../shuffle.ts';
import { FOLD } from './actions.ts';
import { DECK } from './cards.ts';
import { categoryOf, handValue } from './hand-value.ts';
import { cutPots, matchedLevel, shareOf, type Pot } from './pots.ts';
import {
  canBet,
  isSeated,
  leftOf,
  seatsOf,
  type Award,
  type Event,
  type News,
  type Player,
  type State,
} from './table.ts';

const FLOP_CARDS = 3;
const BOARD_CARDS = 5;

function announce(state: State, news: News, event: Event, except?: Player): void {
  const listeners = state.players.filter((player) => isSeated(player) && player !== except);
  news.push({ to: seatsOf(listeners), event });
}

function pay(state: State, player: Player, chips: number): void {
  const paid = Math.min(chips, player.stack);
  player.stack -= paid;
  player.paid += paid;
  state.price = Math.max(state.price, player.paid);
}

/** Deals the next hand and returns its big blind's seat, or nothing if the match is over. */
function startHand(state: State, news: News): Seat | undefined {
  const { players, blinds } = state;
  const [button, second, third] = leftOf(state, state.button).filter(isSeated);
  if (!button || !second || state.hand === state.maxHands) return undefined;
  const [small, big] = third ? [second, third] : [button, second];
  if (state.headsUp && (small.stack < blinds.small || big.stack < blinds.big)) return undefined;

  state.hand++;
  state.button = button.seat;
  state.deck = shuffled(DECK, createRandom(state.shuffleSeed, state.hand));
  state.board = [];
  state.price = blinds.big;
  for (const player of players) {
    player.cards = state.deck.splice(-2);
    player.folded = !isSeated(player);
    player.acted = false;
  }
  pay(state, small, blinds.small);
  pay(state, big, blinds.big);

  const seated = leftOf(state, big.seat).filter(isSeated);
  const known = {
    button: button.seat,
    smallBlind: small.seat,
    bigBlind: big.seat,
    stacks: players.map((player) => (isSeated(player) ? player.stack : 0)),
    order: seatsOf([...seated, ...players.filter((player) => !isSeated(player))]),
  };
  for (const { seat, cards } of seated) {
    news.push({ to: [seat], event: { kind: 'hand', cards, ...known } });
  }
  return big.seat;
}

function dealStreet(state: State, news: News): void {
  // From the other end than the players' cards, so that the board is the same at any table.
  const cards = state.deck.splice(0, state.board.length === 0 ? FLOP_CARDS : 1);
  state.board = [...state.board, ...cards];
  for (const player of state.players) player.acted = false;
  announce(state, news, { kind: 'board', cards });
}

function award(state: State, { chips, contenders }: Pot<Player>, showdown: boolean): Award {
  const values = contenders.map(({ cards }) =>
    showdown ? handValue([...cards, ...state.board]) : 0,
  );
  const best = Math.max(...values);
  const winners = contenders.filter((_, index) => values[index] === best);
  for (const [place, winner] of winners.entries()) {
    winner.stack += shareOf(chips, winners.length, place);
  }
  return {
    chips,
    winners: seatsOf(winners).sort((one, other) => one - other),
    category: showdown ? categoryOf(best) : null,
  };
}

function endHand(state: State, news: News): void {
  const { players, hand, board } = state;
  const unfolded = players.filter(({ folded }) => !folded);
  const showdown = unfolded.length > 1;
  if (showdown && !state.headsUp) {
    const hands = unfolded.map(({ seat, cards }) => ({ seat, cards }));
    announce(state, news, { kind: 'showdown', hands });
  }
  const awards = cutPots(leftOf(state, state.button)).map((pot) => award(state, pot, showdown));
  announce(state, news, { kind: 'pots', winners: awards.map(({ winners }) => winners) });
  state.lastHand = { hand, board, awards };

  const matched = matchedLevel(players);
  for (const player of players.filter(isSeated)) {
    player.stack += Math.max(0, player.paid - matched);
    // One who is left with nothing paid all that it had.
    if (player.stack === 0 || player.forfeited) player.eliminated = { hand, stack: player.paid };
    player.paid = 0;
  }
}

/** After a raise of any size all others owe chips, so that reopens the betting. */
function nextToAct(state: State, after: Seat): Player | undefined {
  const betting = leftOf(state, after).filter(canBet);
  return betting.find(({ paid, acted }) => paid < state.price || (!acted && betting.length > 1));
}

/** Deals streets and whole hands until someone must act or the match is over. */
function playOn(state: State, after: Seat | undefined, news: News): void {
  let from = after;
  while (from !== undefined) {
    const contested = state.players.filter(({ folded }) => !folded).length > 1;
    const next = contested ? nextToAct(state, from) : undefined;
    if (next) {
      state.actor = next.seat;
      return;
    }
    if (contested && state.board.length < BOARD_CARDS) {
      dealStreet(state, news);
      from = state.button;
    } else {
      endHand(state, news);
      from = startHand(state, news);
    }
  }
  state.actor = null;
}

export function startMatch(state: State): void {
  playOn(state, startHand(state, state.opening), state.opening);
}

/** Adds chips or folds. A fold may come out of turn, from a bot that failed while listening. */
export function act(state: State, player: Player, chips: number): News {
  const news: News = [];
  if (state.actor === null) return news;
  if (chips === FOLD) player.folded = true;
  else pay(state, player, chips);
  player.acted = true;
  if (!state.headsUp) announce(state, news, { kind: 'action', seat: player.seat, chips }, player);
  // The search starts at the actor, who keeps the turn if it was another that folded.
  playOn(state, state.actor - 1, news);
  return news;
}
