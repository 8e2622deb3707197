import type { Game, Seat } from '@ludus/match';

export const SIZES = {
  '9x5': { width: 9, height: 5 },
  '7x6': { width: 7, height: 6 },
} as const;
export const DEFAULT_SIZE = '9x5';

export type Options = Readonly<{ size: keyof typeof SIZES }>;

/** Counted from 1 at the left, as bots count it. */
export type Column = number;

export interface State {
  readonly height: number;
  /** From the left, each with the owners of its discs from the bottom up. */
  readonly columns: readonly Seat[][];
  discs: number;
  lastMove: Column | null;
  /** By seat: the other made four in a line, or this one forfeited. */
  readonly lost: [boolean, boolean];
}

/** Nothing is hidden. */
export type View = Pick<State, 'height' | 'columns' | 'lastMove'>;

/** Heard by a seat whose move was refused. */
export type Event = 'invalid';

export const LINE_LENGTH = 4;
export const DIRECTIONS = [
  [1, 0],
  [0, 1],
  [1, 1],
  [1, -1],
] as const;

const moverOf = ({ discs }: State): Seat => discs % 2;

function isInLine({ columns }: State, x: number, y: number): boolean {
  const owner = columns[x]?.[y];
  const run = (dx: number, dy: number) => {
    let length = 0;
    while (columns[x + dx * (length + 1)]?.[y + dy * (length + 1)] === owner) length++;
    return length;
  };
  return DIRECTIONS.some(([dx, dy]) => run(dx, dy) + 1 + run(-dx, -dy) >= LINE_LENGTH);
}

export const rules: Game<State, Column, Options, View, Event> = {
  name: 'connect4',
  summary: 'Two players drop discs into columns, and the first with four in a line wins',
  rulesVersion: 1,
  seats: { min: 2, max: 2 },
  options: {
    size: {
      kind: 'choice',
      summary: "columns by rows: BotBattle's board or the classic one",
      choices: Object.keys(SIZES),
      default: DEFAULT_SIZE,
    },
  },
  defaults: { moveMs: 1000, memoryMb: 512, onIllegal: 'forfeit' },

  setup(_seats, options) {
    const { width, height } = SIZES[options.size];
    const columns = Array.from({ length: width }, (): Seat[] => []);
    return { height, columns, discs: 0, lastMove: null, lost: [false, false] };
  },

  toAct: (state) => [moverOf(state)],

  view: ({ height, columns, lastMove }) => ({ height, columns, lastMove }),

  whyIllegal({ columns, height }, _seat, column: unknown) {
    if (typeof column !== 'number')
      return `an action is a column's number, from 1 to ${columns.length}`;
    const discs = columns[column - 1];
    if (!discs) return `there is no column ${column}; they are 1 to ${columns.length}`;
    return discs.length < height ? undefined : `column ${column} is full`;
  },

  legalActions: ({ columns, height }) =>
    columns.flatMap((discs, x) => (discs.length < height ? x + 1 : [])),

  apply(state, turn) {
    const seat = moverOf(state);
    const column = turn[seat] ?? 0;
    const discs = state.columns[column - 1];
    if (!discs) throw new Error(`connect4: seat ${seat} chose no column`);
    discs.push(seat);
    state.discs++;
    state.lastMove = column;
    if (isInLine(state, column - 1, discs.length - 1)) state.lost[1 - seat] = true;
    return [];
  },

  applyFault(state, seat, fault) {
    state.lost[seat] = true;
    return fault.kind === 'illegal' ? [{ to: [seat], event: 'invalid' }] : [];
  },

  outcome({ columns, height, discs, lost: [first, second] }) {
    if (!first && !second && discs < columns.length * height) return undefined;
    const result = (lost: boolean, otherLost: boolean) => ({
      rank: lost && !otherLost ? 2 : 1,
      score: otherLost && !lost ? 1 : 0,
    });
    return [result(first, second), result(second, first)];
  },
};
