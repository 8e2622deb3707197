import { askLines, tellLines, type Protocol, type Seat } from '@ludus/match';
import { makeCard, parseCard } from './cards.ts';
import type { Action, Event, Options, View } from './rules.ts';

const idOf = (seat: Seat) => seat + 1;

function linesFor(event: Event): string[] {
  switch (event.kind) {
    case 'played':
      return [`0 1 ${idOf(event.seat)} ${makeCard(event.card)}`];
    case 'dealt':
      return event.cards.map((card) => `0 4 ${makeCard(card)}`);
    case 'took':
      return [`0 5 ${idOf(event.seat)} ${event.count}`];
    case 'forfeited':
      return [`0 7 ${idOf(event.seat)}`];
  }
}

export const protocol: Protocol<View, Action, Options, Event> = {
  name: 'uno',
  summary: 'numbered lines in the style of BotBattle; the answer is a card or -1',
  transport: { kind: 'lines' },

  converse({ seat, seats }) {
    let refusal: Action = 'draw';
    return {
      open: ({ hand, top }) => [
        tellLines(
          `0 ${idOf(seat)} ${seats}`,
          `0 0 ${hand.map(makeCard).join(' ')}`,
          `0 1 0 ${makeCard(top)}`,
        ),
      ],

      hear(event) {
        const lines = linesFor(event);
        return lines.length > 0 ? [tellLines(...lines)] : [];
      },

      prompt({ top, direction, handSizes, drawn }) {
        refusal = drawn ? 'keep' : 'draw';
        return askLines(
          drawn
            ? `0 6 ${makeCard(drawn)}`
            : `0 2 ${makeCard(top)} ${direction} ${handSizes.join(' ')}`,
        );
      },

      read(reply) {
        const text = reply.trim();
        const action = text === '-1' ? refusal : parseCard(text);
        if (action) return { action };
        return { unreadable: `expected a card such as "7 R", or -1, not ${JSON.stringify(text)}` };
      },

      close(outcome) {
        const [winner, rival] = outcome.filter(({ rank }) => rank === 1);
        if (!winner || rival) return [tellLines('0 3 0 0')];
        return [tellLines(`0 3 ${idOf(outcome.indexOf(winner))} ${winner.score}`)];
      },
    };
  },
};
