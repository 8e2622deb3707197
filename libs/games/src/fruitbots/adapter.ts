import type { Adapter } from '@ludus/match';

export interface Opening {
  readonly moves: Readonly<Record<string, number>>;
  readonly cells: number[][];
  readonly totals: readonly number[];
  readonly x: number;
  readonly y: number;
  readonly window: boolean;
}

// Bare names, since a bot's top-level `const` is no property of the global object.
declare const make_move: () => unknown;
declare const new_game: (() => unknown) | undefined;

/**
 * The original API. The empty message starts the game, and any other asks for a move. It has a character
 * for each number, since parsing JSON would cost more than a quick move: my x and y, the opponent's x
 * and y, and after a take also what is on those two cells and by type the halves that each of us holds.
 */
export const adapter: Adapter = (firstMessage, { log, inspect, missingEntryPoint }) => {
  const { moves, cells, totals, x, y, window } = JSON.parse(firstMessage) as Opening;
  const height = cells[0]?.length ?? 0;
  // Each column becomes the arguments of a splice that overwrites the bot's copy of it.
  for (const column of cells) column.unshift(0, height);
  let update = String.fromCharCode(x, y, x, y);
  const mine = totals.map(() => 0);
  const theirs = totals.map(() => 0);
  let botsBoard: number[][] | undefined;

  // Kept, because the bot may change Array.prototype. A loop over cells would be compiled on its time.
  const { apply } = Reflect;
  const { splice } = Array.prototype;
  const refresh = (board: number[][]) => {
    for (let column = 0, source; (source = cells[column]); column++) {
      apply(splice, (board[column] ??= []), source);
    }
    return board;
  };
  // Fruit only vanishes under a robot, so two cells keep the board up to date.
  const noteTake = (message: string) => {
    (cells[message.charCodeAt(0)] ?? [])[message.charCodeAt(1) + 2] = message.charCodeAt(4);
    (cells[message.charCodeAt(2)] ?? [])[message.charCodeAt(3) + 2] = message.charCodeAt(5);
    for (let index = 0; index < totals.length; index++) {
      mine[index] = message.charCodeAt(6 + index) / 2;
      theirs[index] = message.charCodeAt(6 + totals.length + index) / 2;
    }
  };

  Object.assign(globalThis, moves, window && { window: globalThis }, {
    WIDTH: cells.length,
    HEIGHT: height,
    get_board: () => (botsBoard ??= refresh([])),
    has_item: (cell: number) => cell > 0,
    get_number_of_item_types: () => totals.length,
    get_my_x: () => update.charCodeAt(0),
    get_my_y: () => update.charCodeAt(1),
    get_opponent_x: () => update.charCodeAt(2),
    get_opponent_y: () => update.charCodeAt(3),
    get_my_item_count: (type: number) => mine[type - 1],
    get_opponent_item_count: (type: number) => theirs[type - 1],
    get_total_item_count: (type: number) => totals[type - 1],
    trace: (message: unknown) => {
      log(message);
    },
  });

  return (message) => {
    if (message === '') {
      if (typeof make_move !== 'function') missingEntryPoint('make_move');
      if (typeof new_game === 'function') new_game();
      return '';
    }
    update = message;
    if (message.length > 4) noteTake(message);
    if (botsBoard) refresh(botsBoard);
    const move = make_move();
    return typeof move === 'number' ? `${move}` : inspect(move);
  };
};
