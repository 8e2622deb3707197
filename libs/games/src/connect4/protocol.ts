import { askLines, tellLines, type Protocol } from '@ludus/match';
import { DEFAULT_SIZE, SIZES, type Column, type Event, type Options, type View } from './rules.ts';

const CODES = { start: '0', won: '200', lost: '201', draw: '202', invalid: '400' } as const;

export const protocol: Protocol<View, Column, Options, Event> = {
  name: 'connect4',
  summary: "BotBattle's lines: the opponent's column in, a column out",
  transport: { kind: 'lines' },

  converse({ seat, options, alias }) {
    let wasInvalid = false;
    return {
      open() {
        // A process is written for one board, but a built-in bot must play on both. So a bot in an
        // isolate, which alone has no alias, is told when the board is not the usual one.
        if (alias !== undefined || options.size === DEFAULT_SIZE) return [];
        const { width, height } = SIZES[options.size];
        return [tellLines(`size ${width} ${height}`)];
      },

      hear() {
        wasInvalid = true;
        return [];
      },

      prompt: ({ lastMove }) => askLines(String(lastMove ?? CODES.start)),

      read(reply) {
        const text = reply.trim();
        if (/^[+-]?\d+$/.test(text)) return { action: Number(text) };
        return { unreadable: `expected a column's number, not ${JSON.stringify(text)}` };
      },

      close(outcome) {
        if (wasInvalid) return [tellLines(CODES.invalid)];
        if (outcome.every(({ rank }) => rank === 1)) return [tellLines(CODES.draw)];
        return [tellLines(outcome[seat]?.rank === 1 ? CODES.won : CODES.lost)];
      },
    };
  },
};
