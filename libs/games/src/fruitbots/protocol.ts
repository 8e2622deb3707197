import type { Framework, Protocol, Reading } from '@ludus/match';
import { adapter, type Opening } from './adapter.ts';
import { fruitAt } from './board.ts';
import { MOVES, type Move, type Options, type View } from './rules.ts';

/** The original compares loosely, so the string "1" is a move as well as the number. */
const READINGS = new Map<string, Reading<Move>>(
  Object.values(MOVES).flatMap((action) => [
    [`${action}`, { action }],
    [`"${action}"`, { action }],
  ]),
);

/** Scribd's robot-fruit-hunt. Forks keep variants of its scripts, such as `player2.js` and `board.local.js`. */
const FRAMEWORK: Framework = {
  page: 'game.html',
  mainStem: 'mybot',
  sampleNames: [
    ...['new_game', 'make_move', 'default_board_number', 'get_board', 'get_my_x', 'get_my_y'],
    ...['board', 'rand', 'Math', 'random', ...Object.keys(MOVES)],
  ],
  folder: 'assets/js',
  scripts: /^(seedrandom|board|grid|simplebot|player)\d?(\.\w+)?\.js$/i,
  libraries: /^jquery\b/i,
  borrowable: /(^|\/)simplebot\.js$/i,
  engineDefines: ['get_board', 'get_my_x', 'get_opponent_x'],
  apiGlobals: [
    ...['WIDTH', 'HEIGHT', 'get_board', 'has_item', 'get_number_of_item_types', 'trace'],
    ...['get_my_x', 'get_my_y', 'get_opponent_x', 'get_opponent_y', ...Object.keys(MOVES)],
    ...['get_my_item_count', 'get_opponent_item_count', 'get_total_item_count'],
  ],
  absentGlobals: ['Board', 'Grid', 'GamePlay', '$', 'jQuery', 'document', 'window', 'module'],
};

export const protocol: Protocol<View, Move, Options, never> = {
  name: 'fruitbots',
  summary: 'the original JavaScript API: make_move() and new_game()',
  transport: {
    kind: 'function',
    adapter,
    entryPoints: ['make_move', 'new_game'],
    framework: FRAMEWORK,
  },

  converse({ options }) {
    let knownTaken = 0;
    return {
      open({ board: { cells, totals }, me: { x, y } }) {
        const opening: Opening = { moves: MOVES, cells, totals, x, y, window: options.window };
        return [
          { text: JSON.stringify(opening), reply: 'none' },
          { text: '', reply: 'none' },
        ];
      },

      prompt({ board: { cells }, me, opponent, fruitTaken }) {
        const places = String.fromCharCode(me.x, me.y, opponent.x, opponent.y);
        if (fruitTaken === knownTaken) return { text: places, reply: 'one' };
        knownTaken = fruitTaken;
        const halves = [...me.held, ...opponent.held].map((held) => 2 * held);
        const take = String.fromCharCode(fruitAt(cells, me), fruitAt(cells, opponent), ...halves);
        return { text: places + take, reply: 'one' };
      },

      read: (reply) =>
        READINGS.get(reply) ?? {
          unreadable: `make_move() returned ${reply}, not one of ${Object.keys(MOVES).join(', ')}`,
        },
    };
  },
};
