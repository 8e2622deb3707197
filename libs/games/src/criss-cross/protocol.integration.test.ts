import { sidesOf } from '#test/arena.ts';
import { botFiles } from '#test/files.ts';
import { conditionsFor } from '#test/games.ts';
import { positions } from '@ludus/match';
import { packBot } from '@ludus/programs';
import { Arena } from '@ludus/runners';
import { afterAll, describe, expect, it } from 'vitest';
import { crissCross } from './index.ts';

const builtin = (wanted) => crissCross.builtinBots.find(({ name }) => name === wanted).source;
const pack = (bot) =>
  packBot(crissCross, botFiles(typeof bot === 'string' ? { 'bot.js': bot } : bot), {});
const packages = new Map();
const arena = new Arena({ readPackage: async (hash) => packages.get(hash) });
afterAll(() => arena.close());

async function play(bots, count = 1, request = {}) {
  const packed = await Promise.all(bots.map(pack));
  for (const { hash, bytes } of packed) packages.set(hash, bytes);
  const conditions = conditionsFor({ game: 'criss-cross', ...request });
  const range = { conditions, hashes: packed.map(({ hash }) => hash), seed: 1, end: count };
  const played = [];
  while (played.length < count)
    played.push(...(await arena.play({ ...range, first: played.length })));
  return played.map(sidesOf);
}

const alone = async (bot, request) => (await play([bot, 'return null;'], 1, request))[0].mine;

it("shows a bot the referee's position on every turn, as either team", async () => {
  const reporter = `
    var ids = function (tiles) { return tiles.map(function (tile) { return tile.id; }); };
    var bid = function (bid) { return [bid.team, bid.bid, bid.desiredTile && bid.desiredTile.id, bid.invalidBid, bid.invalidTile, bid.won]; };
    var last = this.turns[this.turns.length - 1];
    this.debug([this.team, this.round, this.gold, tileGroupLetter, this.turns.length,
      this.tileGroups[tileGroupLetter].map(function (tile) { return tile.id + tile.owner; }),
      ids(this.tilesOwned), ids(this.myTiles), ids(this.opponentTiles),
      last && [last.number, last.tileGroup, last.humanGold, last.ogreGold, bid(last.humanBid), bid(last.ogreBid)]]);
    this.gold = this.round = this.map = this.myTiles = 0;
    if (Math.random() < 0.2) return { gold: Math.random() * 600, desiredTile: Math.random() < 0.5 ? this.getTile(0, 0) : null };
    this.gold = 16;
    ${builtin('random')}`;
  const { rules } = crissCross;
  for (const [seat, { result, replay, mine }] of (
    await play([reporter, builtin('starter')], 2)
  ).entries()) {
    const expected = [];
    for (const { state } of positions(
      rules,
      { seats: 2, options: {}, seed: result.seed },
      replay,
    )) {
      const { team, round, gold, group, tiles, turns } = rules.view(state, seat);
      const bought = (...seats) =>
        turns
          .flatMap(({ bids }) => bids.filter(({ won }, by) => won && seats.includes(by)))
          .map(({ tile }) => tile);
      const last = turns.at(-1);
      expected.push([
        ...[team, round, gold, group, turns.length],
        tiles.filter((tile) => tile.group === group).map(({ id, owner }) => id + owner),
        ...[bought(0, 1), bought(seat), bought(1 - seat)],
        last && [
          ...[turns.length - 1, 'ABCDEFG'[(turns.length - 1) % 7], ...last.gold],
          ...last.bids.map((bid, by) => [
            rules.sides[by],
            bid.gold,
            bid.tile,
            bid.invalidBid,
            bid.invalidTile,
            bid.won || null,
          ]),
        ],
      ]);
    }
    expect(mine.log.trim().split('\n')).toEqual(
      expected.slice(0, -1).map((line) => JSON.stringify(line)),
    );
  }
});

it('has one ordinary object for each tile, with its neighbours clockwise from above', async () => {
  const { log, fault } = await alone(`
    if (this.turns.length > 0) return null;
    var getTile = this.getTile, debug = this.debug, highlight = this.highlightTile, wrong = [];
    var offsets = [[0, 1], [1, 1], [1, 0], [1, -1], [0, -1], [-1, -1], [-1, 0], [-1, 1]];
    for (var x in this.tileGrid) for (var y in this.tileGrid[x]) {
      var tile = getTile(x, y), map = this.map;
      var around = offsets.map(function (by) { return map[(tile.x + by[0]) + '.' + (tile.y + by[1])]; }).filter(Boolean);
      if (map[x + '.' + y] !== tile || this.tileGroups[tile.tileGroupLetter].indexOf(tile) < 0 ||
          around.length !== tile.neighbors.length || around.some(function (next, i) { return next !== tile.neighbors[i]; })) wrong.push(tile.id);
    }
    try { getTile(7, 0); } catch (error) { var thrown = error.name; }
    highlight(tile);
    if (this.round < 2) debug(wrong, getTile(0, 0), '' + tile, getTile(0, 7), thrown, this.first === tile);
    this.first = tile;
    return null;`);
  const line =
    '[] {"x":0,"y":0,"id":"0.0","owner":null,"tileGroupLetter":"A"} [object Object] undefined TypeError false\n';
  expect([log, fault]).toEqual([line + line, null]);
});

it('keeps this and its closures for one match, and locals for one call', async () => {
  const counter = `var local; sloppy = 1;
    if (!this.next) { var calls = 0; this.next = function () { return ++calls; }; }
    outer: for (;;) for (;;) break outer;
    this.say(this.next() + ' ' + local); local = 1;
    return null; // and no newline`;
  const log = Array.from({ length: 35 }, (_, turn) => `${turn + 1} undefined\n`).join('');
  expect((await play([counter, 'return null;'], 2)).map(({ mine }) => mine.log)).toEqual([
    log,
    log,
  ]);
});

it('drops odd bids without a fault, and shows them in full', async () => {
  const { log, fault } = await alone(`
    if (this.turns.length === 6 && this.round === 0) this.turns.forEach(function (turn) {
      var bid = turn.humanBid;
      console.log(Object.keys(bid).length, bid.bid, bid.desiredTile && bid.desiredTile.id, bid.invalidBid, bid.invalidTile);
    });
    return [{ gold: Infinity, desiredTile: { id: '0.0', x: 5, y: 5 } }, { gold: 254.5 }, { gold: 0, desiredTile: null },
      { gold: 1, desiredTile: { id: '7.7', x: 7, y: 7 } }, { gold: 1e21, desiredTile: this.map['0.0'] }][this.turns.length] || null;`);
  expect(fault).toBeNull();
  expect(log.trim().split('\n')).toEqual([
    '5 Infinity 0.0 true false',
    '5 255 null true true',
    '5 0 null true true',
    '5 1 null false true',
    '5 1e+21 0.0 true true',
    '3 undefined undefined true true',
  ]);
});

it('names what is wrong with a value, and under substitute passes for it', async () => {
  const values = {
    undefined: 'undefined; to pass, return null',
    '5': '5, not {gold, desiredTile} or null',
    '"pass"': '"pass", not {gold, desiredTile} or null',
    '{ bid: 5 }': 'a bid whose gold is undefined, not a number from 0 up',
    '{ gold: "5" }': 'a bid whose gold is "5", not a number from 0 up',
    '{ gold: NaN }': 'a bid whose gold is NaN, not a number from 0 up',
    '{ gold: -0.1 }': 'a bid whose gold is -0.1, not a number from 0 up',
    '{ gold: 1, desiredTile: "0.0" }':
      'a bid whose desiredTile is "0.0", not a tile with id, x and y',
    '{ gold: 1, desiredTile: { x: 0, y: 0 } }':
      'a bid whose desiredTile is {"x":0,"y":0}, not a tile with id, x and y',
  };
  const bot = `this.left = this.left || [${Object.keys(values)}]; return this.left.length ? this.left.shift() : null;`;
  const [{ replay, mine }] = await play([bot, 'return null;'], 1, { onIllegal: 'substitute' });
  expect(replay.substitutions.map(({ reason }) => reason)).toEqual(
    Object.values(values).map((text) => `makeBid() returned ${text}`),
  );
  expect(mine).toMatchObject({ fault: null, moves: new Array(35).fill('pass') });
});

it.each([
  ['crash', 'null.x;'],
  ['illegal', 'return;'],
  ['timeout', 'for (;;);'],
])('lets a bot win with the round that it took before a fault: %s', async (kind, failing) => {
  const bot = `if (this.round === 1) { ${failing} }\n${builtin('pathfinder')}`;
  const { rank, score, fault, moves } = await alone(bot, { limits: { moveMs: 100 } });
  expect([rank, score, fault.kind]).toEqual([1, 1, kind]);
  expect(moves.slice(fault.turn - 1)).toEqual(new Array(28).fill(null));
});

describe("a bot's source", () => {
  it.each([
    ['bot.js', '\uFEFFvar a;\r\n\r\nreturn a.b;\r\n'],
    ['bot.ts', 'type T = { b: null };\nlet a: T = this.none;\nreturn a.b;'],
    ['bot.js', 'function makeBid(letter) {\n  var a;\nreturn a.b;\n}'],
    ['bot.ts', 'export function makeBid(letter: string) {\n  let a: any;\nreturn a.b;\n}'],
  ])('keeps its line numbers in %s: %j', async (file, source) => {
    expect((await alone({ [file]: source })).fault).toMatchObject({
      kind: 'crash',
      turn: 1,
      source: { file, line: 3, text: 'return a.b;' },
    });
  });

  it('may be a body with a helper called makeBid', async () => {
    const bot = 'function makeBid(gold) { return { gold: gold }; }\nreturn makeBid(0);';
    expect((await alone(bot)).moves[0]).toEqual({ gold: 0, tile: null });
  });

  it('is refused if it does not parse or is empty', async () => {
    await expect(pack('var a;\nreturn a +* 1;')).rejects.toThrow(/syntax error in bot.js:2/);
    await expect(pack('\n')).rejects.toThrow('it defines no function makeBid');
  });
});

it('has built-in bots that play both teams without a fault, and pathfinder is the best', async () => {
  for (const weaker of ['starter', 'random']) {
    const played = await play([builtin('pathfinder'), builtin(weaker)], 6);
    expect(played.map(({ mine, theirs }) => [mine.fault, theirs.fault, theirs.rank])).toEqual(
      new Array(6).fill([null, null, 2]),
    );
  }
});
