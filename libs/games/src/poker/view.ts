// What a seat is shown. The dealer counts cards as numbers; a bot gets their names.

import type { Announcement, Seat } from '@ludus/match';
import type { Position } from './actions.ts';
import { cardName, type CardName } from './cards.ts';
import { isSeated, playerAt, type Event, type News, type State } from './table.ts';

export type ShownEvent = Event<CardName>;

export interface View extends Position {
  readonly hand: number;
  readonly cards: readonly CardName[];
  readonly board: readonly CardName[];
  readonly pot: number;
  readonly button: Seat;
  readonly players: readonly { stack: number; paid: number; folded: boolean }[];
  /** What this seat is to hear before the first turn. Later it is empty. */
  readonly openingEvents: readonly ShownEvent[];
}

function shown(event: Event): ShownEvent {
  if (event.kind === 'hand' || event.kind === 'board')
    return { ...event, cards: event.cards.map(cardName) };
  if (event.kind !== 'showdown') return event;
  const hands = event.hands.map(({ seat, cards }) => ({ seat, cards: cards.map(cardName) }));
  return { ...event, hands };
}

export const shownNews = (news: News): Announcement<ShownEvent>[] =>
  news.map(({ to, event }) => ({ to, event: shown(event) }));

export const potOf = ({ players }: State) => players.reduce((pot, { paid }) => pot + paid, 0);

export function positionOf(state: State, seat: Seat): Position {
  const { paid, stack } = playerAt(state, seat);
  return { owed: state.price - paid, stack };
}

export function viewOf(state: State, seat: Seat): View {
  const { owed, stack } = positionOf(state, seat);
  return {
    hand: state.hand,
    cards: playerAt(state, seat).cards.map(cardName),
    board: state.board.map(cardName),
    owed,
    stack,
    pot: potOf(state),
    button: state.button,
    players: state.players.map((player) => ({
      stack: isSeated(player) ? player.stack : 0,
      paid: player.paid,
      folded: player.folded,
    })),
    openingEvents: state.opening
      .filter(({ to }) => to === 'all' || to.includes(seat))
      .map(({ event }) => shown(event)),
  };
}
