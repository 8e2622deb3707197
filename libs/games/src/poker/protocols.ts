import {
  askLines,
  excerpt,
  tellLines,
  type Conversation,
  type Protocol,
  type Seat,
} from '@ludus/match';
import { actionFor, type Action, type Position } from './actions.ts';
import { cardNamed, cardTokens, type CardName } from './cards.ts';
import { blindsOf, type Options } from './table.ts';
import type { ShownEvent as Event, View } from './view.ts';

type PokerProtocol = Protocol<View, Action, Options, Event>;

const idOf = (seat: Seat) => seat + 1;
const tokensOf = (cards: readonly CardName[]) => cards.map(cardNamed).map(cardTokens).join(' ');
const boardLines = (cards: readonly CardName[]) => cards.map((card) => `0 1 ${tokensOf([card])}`);

function conversation(
  firstLine: string,
  promptPrefix: string,
  linesOf: (event: Event) => string[],
): Conversation<View, Action, Event> {
  let asked: Position = { owed: 0, stack: 0 };
  return {
    open: ({ openingEvents }) => [tellLines(firstLine, ...openingEvents.flatMap(linesOf))],
    hear: (event) => [tellLines(...linesOf(event))],
    prompt(view) {
      asked = view;
      return askLines(`${promptPrefix} ${view.owed}`);
    },
    read(reply) {
      const text = reply.trim();
      return /^[+-]?\d+$/.test(text)
        ? { action: actionFor(Number(text), asked) }
        : { unreadable: `${JSON.stringify(excerpt(text, 60))} is not a whole number of chips` };
    },
  };
}

function headsUpLines(event: Event): string[] {
  switch (event.kind) {
    case 'hand':
      return [`0 0 ${tokensOf(event.cards)} ${idOf(event.button)} ${event.stacks.join(' ')}`];
    case 'board':
      return boardLines(event.cards);
    case 'pots':
      return event.winners.map((seats) => `0 3 ${seats.length > 1 ? 0 : seats.map(idOf).join()}`);
    case 'action':
    case 'showdown':
      throw new Error(`heads-up poker announces no ${event.kind}`);
  }
}

function tableLines(event: Event): string[] {
  switch (event.kind) {
    case 'hand':
      return [
        `0 0 ${tokensOf(event.cards)}`,
        `${idOf(event.bigBlind)} ${idOf(event.smallBlind)}`,
        ...event.order.map((seat) => `${idOf(seat)} ${event.stacks[seat] ?? 0}`),
      ];
    case 'action':
      return [`${idOf(event.seat)} ${event.chips}`];
    case 'board':
      return boardLines(event.cards);
    case 'showdown':
      return event.hands.map(({ seat, cards }) => `0 4 ${idOf(seat)} ${tokensOf(cards)}`);
    case 'pots':
      return event.winners.map((seats) => `0 3 ${seats.map(idOf).join(' ')}`);
  }
}

export const headsUpProtocol: PokerProtocol = {
  name: 'poker',
  summary: "BotBattle's lines for two players",
  transport: { kind: 'lines' },
  converse({ seat, options }) {
    const { big, small } = blindsOf(options);
    return conversation(`0 ${idOf(seat)} ${big} ${small}`, '0 2', headsUpLines);
  },
};

export const tableProtocol: PokerProtocol = {
  name: 'poker-table',
  summary: "BotBattle's lines for a table, with every action and showdown",
  transport: { kind: 'lines' },
  converse({ seat, seats, options }) {
    const { big, small } = blindsOf(options);
    return conversation(`0 ${idOf(seat)} ${seats} ${big} ${small}`, `${idOf(seat)}`, tableLines);
  },
};
