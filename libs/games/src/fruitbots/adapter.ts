import type { Adapter } from '@ludus/match';

export interface Opening {
  readonly moves: Readonly<Record<string, number>>;
  readonly cells: number[][];
  readonly totals: readonly number[];
  readonly x: number;
  readonly y: number;
  readonly window: boolean;
}

/** Fruit only vanishes under a robot, so the two cells keep the bot's board up to date. */
export type Taken = readonly [
  myCell: number,
  opponentCell: number,
  mine: readonly number[],
  theirs: readonly number[],
];

export type Update = readonly [
  myX: number,
  myY: number,
  opponentX: number,
  opponentY: number,
  taken?: Taken,
];

// Bare names, since a bot's top-level `const` is no property of the global object.
declare const make_move: (() => unknown) | undefined;
declare const new_game: (() => unknown) | undefined;

/** The original API. The empty message starts the game; any other is an `Update` and asks for a move. */
export const adapter: Adapter = (firstMessage, { log, inspect, missingEntryPoint }) => {
  const { parse } = JSON;
  const { moves, cells, totals, x, y, window } = parse(firstMessage) as Opening;
  let update: Update = [x, y, x, y];
  let mine: readonly number[] = totals.map(() => 0);
  let theirs = mine;
  let botsBoard: number[][] | undefined;

  // Indexed loops, because the bot may have changed Array.prototype.
  const refresh = (board: number[][]) => {
    for (let column = 0, source; (source = cells[column]); column++) {
      const target = (board[column] ??= []);
      for (let row = 0; row < source.length; row++) target[row] = source[row] ?? 0;
    }
    return board;
  };
  const setCell = (column: number[] | undefined, row: number, type: number) => {
    if (column) column[row] = type;
  };

  Object.assign(globalThis, moves, window && { window: globalThis }, {
    WIDTH: cells.length,
    HEIGHT: cells[0]?.length,
    get_board: () => (botsBoard ??= refresh([])),
    has_item: (cell: number) => cell > 0,
    get_number_of_item_types: () => totals.length,
    get_my_x: () => update[0],
    get_my_y: () => update[1],
    get_opponent_x: () => update[2],
    get_opponent_y: () => update[3],
    get_my_item_count: (type: number) => mine[type - 1],
    get_opponent_item_count: (type: number) => theirs[type - 1],
    get_total_item_count: (type: number) => totals[type - 1],
    trace: (message: unknown) => {
      log(message);
    },
  });

  return (message) => {
    if (typeof make_move !== 'function') return missingEntryPoint('make_move');
    if (message === '') {
      if (typeof new_game === 'function') new_game();
      return '';
    }
    update = parse(message) as Update;
    const taken = update.length > 4 && update[4];
    if (taken) {
      setCell(cells[update[0]], update[1], taken[0]);
      setCell(cells[update[2]], update[3], taken[1]);
      mine = taken[2];
      theirs = taken[3];
    }
    if (botsBoard) refresh(botsBoard);
    const move = make_move();
    return typeof move === 'number' ? `${move}` : inspect(move);
  };
};
