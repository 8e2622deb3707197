import type { Protocol } from '@ludus/match';
import { PASS, parseCell, type Action, type Board } from './position.ts';
import type { Event, Options, View } from './rules.ts';

/** The original bot's choice depends on the order of the cells. */
function sorted(board: Board): Board {
  return Object.fromEntries(
    Object.entries(board).sort(([one], [other]) => {
      const [q, r] = parseCell(one);
      const [otherQ, otherR] = parseCell(other);
      return q - otherQ || r - otherR;
    }),
  );
}

/** A piece's letter or a cell, as the rules spell it. */
export const tidyWord = (word: unknown) =>
  typeof word === 'string' ? word.replace(/\s/g, '').toUpperCase() : word;

function parseArray(text: string): unknown[] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export const hanze: Protocol<View, Action, Options, Event> = {
  name: 'hanze',
  summary: "the Hanze course's HTTP API: a position is posted as JSON, and a move comes back",
  transport: { kind: 'http', path: '/' },
  announcesOpenings: true,

  converse: () => ({
    open: () => [],

    prompt: ({ ply, hands, board }) => ({
      text: JSON.stringify({ move_number: ply, hand: hands, board: sorted(board) }),
      reply: 'one',
    }),

    read(body) {
      const text = body.trim();
      const [kind, ...words] = parseArray(text) ?? [];
      if (typeof kind !== 'string')
        return {
          unreadable: `expected a JSON array such as ["play","B","0,0"], not ${JSON.stringify(text)}`,
        };
      if (kind.toLowerCase() === 'pass') return { action: PASS };
      // The rules check the shape of whatever they are handed.
      return { action: [kind.toLowerCase(), ...words.map(tidyWord)] as unknown as Action };
    },
  }),
};
