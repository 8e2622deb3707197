import { IDLER, arenaWith, fruitbots, playAlone } from '#test/arena.ts';
import { positions } from '@ludus/match';
import { expect, it } from 'vitest';

const builtin = (wanted) => fruitbots.builtinBots.find(({ name }) => name === wanted).source;
const BOARD_1 = { options: { board: 1 } };

it("shows a bot the referee's position on every turn, whatever it wrote on its board", async () => {
  const reporter = `${builtin('random')}
    var choose = make_move, board = get_board();
    make_move = function () {
      var types = Array.from({ length: get_number_of_item_types() }, (_, index) => index + 1);
      trace([board, get_my_x(), get_my_y(), get_opponent_x(), get_opponent_y(),
        types.map(get_my_item_count), types.map(get_opponent_item_count), types.map(get_total_item_count)]);
      var move = choose();
      board[0][0] = 99;
      return move;
    };`;
  const { play, conditions } = await arenaWith([reporter, builtin('nearest')], { logKb: 1024 });
  for (const [index, { result, replay, mine }] of (await play(20)).entries()) {
    const expected = [];
    for (const { state } of positions(
      fruitbots.rules,
      { ...conditions, seats: 2, seed: result.seed },
      replay,
    )) {
      const [me, other] = index % 2 === 0 ? state.robots : state.robots.toReversed();
      expected.push(
        JSON.stringify([
          state.board.cells,
          me.x,
          me.y,
          other.x,
          other.y,
          me.held,
          other.held,
          state.board.totals,
        ]),
      );
    }
    expect(mine.log.trim().split('\n')).toEqual(expected.slice(0, -1));
  }
});

it('has the API ready while the script loads, and calls new_game once before the first move', async () => {
  const [{ log }] = await playAlone(
    `trace([WIDTH, HEIGHT, EAST, NORTH, WEST, SOUTH, TAKE, PASS, has_item(0), has_item(2), typeof window]);
     function default_board_number() { trace('never'); }
     function new_game() { undeclared = 0; console.log('new', { game: true }); }
     function make_move() { if (undeclared++ === 0) trace(get_my_item_count(5) + ' ' + get_total_item_count(0)); return PASS; }`,
    BOARD_1,
  );
  expect(log).toBe(
    '[7,6,1,2,3,4,5,6,false,true,"undefined"]\nnew {"game":true}\nundefined undefined\n',
  );
});

it('defines window on request', async () => {
  const [{ log }] = await playAlone(`trace(window.WIDTH); ${IDLER}`, {
    options: { board: 1, window: true },
  });
  expect(log).toBe('7\n');
});

it('lets a bot declare names of the API, and names that a referee might use', async () => {
  const [{ fault, moves }] = await playAlone(
    `const EAST = 4; let cells, mine, log; function trace() {} const make_move = () => EAST;`,
  );
  expect([fault, moves[0]]).toEqual([null, 4]);
});

it('takes the string "1" as a move', async () => {
  expect((await playAlone('function make_move() { return "1"; }'))[0]).toMatchObject({
    fault: null,
    rank: 1,
  });
});

it.each(['undefined', '0', '7', '1.5', '"EAST"', '[1]', 'null'])(
  'takes %s as illegal, or on request as a pass',
  async (value) => {
    const bot = `function make_move() { return ${value}; }`;
    const [forfeited] = await playAlone(bot);
    expect(forfeited).toMatchObject({
      rank: 2,
      fault: { kind: 'illegal', turn: 1, message: expect.stringContaining(`returned ${value},`) },
    });
    const [lenient] = await playAlone(bot, { onIllegal: 'substitute' });
    expect(lenient).toMatchObject({
      fault: null,
      substitutions: 100,
      moves: new Array(100).fill(6),
    });
  },
);

it('draws when both bots fail in one turn', async () => {
  const { play } = await arenaWith([
    'function make_move() { throw 1; }',
    'function make_move() {}',
  ]);
  expect((await play(1))[0].result.seats).toMatchObject([
    { rank: 1, fault: { kind: 'crash' } },
    { rank: 1, fault: { kind: 'illegal' } },
  ]);
});

it('has a stock opponent that always draws against itself', async () => {
  const { play } = await arenaWith([builtin('nearest'), builtin('nearest')]);
  expect((await play(40)).flatMap(({ result }) => result.seats.map(({ rank }) => rank))).toEqual(
    new Array(80).fill(1),
  );
});
