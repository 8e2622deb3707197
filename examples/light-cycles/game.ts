import { defineGame, rankByScore } from 'ludus';
import { drawSvg } from './picture.ts';
import {
  STEPS,
  ahead,
  headOf,
  isFree,
  paint,
  type Cell,
  type Direction,
  type Rider,
  type State,
} from './grid.ts';

const DIRECTIONS = Object.keys(STEPS) as Direction[];
const CELLS_FOR_EACH_BLOCK = 160;

const riding = ({ riders }: State) => riders.flatMap(({ crash }, seat) => (crash ? [] : [seat]));

export default defineGame({
  name: 'light-cycles',
  summary: 'all ride at once and leave a wall behind; the last one riding wins',
  seats: { min: 2, max: 4 },
  options: {
    width: { kind: 'integer', min: 10, max: 60, default: 30, summary: 'columns of the grid' },
    height: { kind: 'integer', min: 10, max: 60, default: 20, summary: 'rows of the grid' },
  },
  builtinBots: {
    hugger: {
      file: 'builtins/hugger.js',
      summary: 'keeps to the walls, and so wastes little room',
    },
    roomy: { file: 'builtins/roomy.js', summary: 'turns to where the most room is left' },
  },

  setup(seats, { width, height }, random): State {
    const below = (limit: number) => Math.floor(random() * limit);
    // Starts and blocks are mirrored into all four quarters, so that no corner is the better one.
    const mirrored = (): Cell[] => {
      const [x, y] = [1 + below(width / 2 - 3), 1 + below(height / 2 - 3)];
      const [farX, farY] = [width - 1 - x, height - 1 - y];
      return [
        [x, y],
        [farX, farY],
        [farX, y],
        [x, farY],
      ];
    };
    const rows = Array.from({ length: height }, () => '.'.repeat(width));
    const starts = mirrored();
    const isClear = ([x, y]: Cell) => Math.abs(x - starts[0][0]) + Math.abs(y - starts[0][1]) > 2;
    for (let left = (width * height) / CELLS_FOR_EACH_BLOCK; left >= 1; left--) {
      const blocks = mirrored();
      if (isClear(blocks[0])) for (const cell of blocks) paint(rows, cell, '#');
    }
    const riders = starts.slice(0, seats).map((cell, seat) => {
      paint(rows, cell, String(seat));
      return {
        trail: [cell],
        heading: cell[0] < width / 2 ? 'right' : 'left',
        crash: null,
      } as Rider;
    });
    return { rows, riders };
  },

  toAct: riding,

  // `rows[y][x]` is "." where it is free, "#" for a block, or the seat whose trail is there.
  view: ({ rows, riders }) => ({
    rows,
    riders: riders.map((rider) => {
      const [x, y] = headOf(rider);
      return { x, y, heading: rider.heading, crashed: rider.crash !== null };
    }),
  }),

  // Any direction is legal, but only those with a free cell ahead are listed, while there is one.
  legalActions({ rows, riders }, seat) {
    const free = DIRECTIONS.filter((way) => isFree(rows, ahead(headOf(riders[seat]), way)));
    return free.length > 0 ? free : [riders[seat].heading];
  },
  whyIllegal: (_state, _seat, action) =>
    DIRECTIONS.some((way) => way === action)
      ? undefined
      : `a move is one of ${DIRECTIONS.join(', ')}`,

  apply(state, turn) {
    const moves = state.riders.flatMap((rider, seat) => {
      const way = turn[seat];
      return way ? [{ rider, seat, way, to: ahead(headOf(rider), way) }] : [];
    });
    const meet = (cell: Cell) => moves.filter(({ to }) => String(to) === String(cell)).length > 1;
    const safe = moves.filter(({ to }) => isFree(state.rows, to) && !meet(to));
    for (const move of moves) {
      const { rider, seat, way, to } = move;
      rider.heading = way;
      if (safe.includes(move)) {
        rider.trail.push(to);
        paint(state.rows, to, String(seat));
      } else rider.crash = { into: to };
    }
  },

  // A bot that fails stops where it is, and the others ride on.
  applyFault({ riders }, seat) {
    riders[seat].crash = { into: headOf(riders[seat]) };
  },

  // The score is the length of a trail. The last one riding gets one more, for the cell that it could still try.
  outcome: (state) =>
    riding(state).length > 1
      ? undefined
      : rankByScore(state.riders.map(({ trail, crash }) => trail.length + (crash ? 0 : 1))),

  drawText: ({ rows }) => rows.map((row) => row.replace(/\d/g, (seat) => 'ABCD'[Number(seat)])),
  drawSvg,
});
