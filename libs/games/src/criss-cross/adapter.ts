import type { Adapter } from '@ludus/match';

interface Tile {
  readonly x: number;
  readonly y: number;
  readonly id: string;
  owner: string | null;
  readonly tileGroupLetter: string;
  neighbors: Tile[] | null;
}

interface Bid {
  readonly team: string;
  readonly bid?: number;
  readonly desiredTile?: Tile | null;
  readonly invalidBid: boolean;
  readonly invalidTile: boolean;
  won?: true;
}

// A bare name, since a bot's top-level `const` is no property of the global object.
declare const makeBid: (this: object, tileGroupLetter: string) => unknown;

/**
 * CodeCombat's API. The first message is the team, and an empty one asks whether the bot has loaded.
 * Every other asks for a bid, and is too frequent for JSON:
 *
 * - On a round's first turn it is the 49 tiles' group letters, by x and then y.
 * - Later it is the last turn, in four characters for each team: the gold that it has left, its flags
 *   (1 invalid bid, 2 invalid tile, 4 won, 8 passed), its tile's index or 49 for none, and its bid. A bid
 *   of 255 stands for a larger one, and then both bids follow as JSON.
 *
 * The reply is the gold, a space and the tile's id; or `pass`; or `!` and what is wrong with the value.
 */
export const adapter: Adapter = (team, { log, inspect, missingEntryPoint }) => {
  const letters = 'ABCDEFG';
  const myOffset = team === 'humans' ? 0 : 4;
  let bidder: typeof makeBid | undefined;
  let round = -1;
  let turn = 0;
  let tiles: Tile[] = [];
  let ids: string[] | undefined;
  let tileGrid: Tile[][] = [];
  let tileGroups: Record<string, Tile[]> = {};
  let map: Record<string, Tile> = {};
  let turns: object[] = [];
  let tilesOwned: Tile[] = [];
  let myTiles: Tile[] = [];
  let opponentTiles: Tile[] = [];

  /** Without `neighbors`, through which every tile is cyclic. */
  function show(value: unknown): unknown {
    if (typeof value !== 'object' || value instanceof Error) return value;
    try {
      return JSON.stringify(value, (key, part: unknown) =>
        key === 'neighbors' ? undefined : part,
      );
    } catch {
      return value;
    }
  }
  const debug = (...values: unknown[]) => log(...values.map(show));

  const player = {
    team,
    gold: 0,
    round,
    turns,
    tileGroups,
    tileGrid,
    map,
    tilesOwned,
    myTiles,
    opponentTiles,
    getTile(x: number, y: number) {
      const column = tileGrid[x];
      if (!column) throw new TypeError(`getTile(): there is no column ${inspect(x)}`);
      return column[y];
    },
    highlightTile: () => undefined,
    debug,
    say: debug,
  };

  // This runs before anything in the context is compiled, where a literal beats a loop over offsets.
  function link(grid: readonly (readonly Tile[])[]): void {
    for (let x = 0; x < 7; x++) {
      const left = grid[x - 1] ?? [];
      const own = grid[x] ?? [];
      const right = grid[x + 1] ?? [];
      for (let y = 0, tile; (tile = own[y]); y++) {
        const up = y + 1;
        const down = y - 1;
        let around;
        if (x === 0) {
          if (y === 0) around = [own[up], right[up], right[y]];
          else if (y === 6) around = [right[y], right[down], own[down]];
          else around = [own[up], right[up], right[y], right[down], own[down]];
        } else if (x === 6) {
          if (y === 0) around = [own[up], left[y], left[up]];
          else if (y === 6) around = [own[down], left[down], left[y]];
          else around = [own[up], own[down], left[down], left[y], left[up]];
        } else if (y === 0) around = [own[up], right[up], right[y], left[y], left[up]];
        else if (y === 6) around = [right[y], right[down], own[down], left[down], left[y]];
        else {
          // prettier-ignore
          around = [own[up], right[up], right[y], right[down], own[down], left[down], left[y], left[up]];
        }
        tile.neighbors = around as Tile[];
      }
    }
  }

  function startRound(deal: string): void {
    round++;
    turn = 0;
    tiles = [];
    tileGrid = [];
    tileGroups = { A: [], B: [], C: [], D: [], E: [], F: [], G: [] };
    map = {};
    turns = [];
    tilesOwned = [];
    myTiles = [];
    opponentTiles = [];
    ids ??= [];
    for (let x = 0, index = 0; x < 7; x++) {
      const column: Tile[] = [];
      for (let y = 0; y < 7; y++, index++) {
        const id = (ids[index] ??= `${x}.${y}`);
        const tileGroupLetter = deal[index] ?? '';
        const tile = { x, y, id, owner: null, tileGroupLetter, neighbors: null };
        tiles[index] = column[y] = map[id] = tile;
        tileGroups[tileGroupLetter]?.push(tile);
      }
      tileGrid[x] = column;
    }
    link(tileGrid);
  }

  function noteBid(message: string, offset: number, bidding: string): Bid {
    const flags = message.charCodeAt(offset + 1);
    if (flags & 8) return { team: bidding, invalidBid: true, invalidTile: true };
    const desiredTile = tiles[message.charCodeAt(offset + 2)] ?? null;
    let bid = message.charCodeAt(offset + 3);
    if (bid === 255) bid = (JSON.parse(message.slice(8)) as number[])[offset / 4] ?? Infinity;
    const invalidBid = (flags & 1) > 0;
    const invalidTile = (flags & 2) > 0;
    if (!(flags & 4 && desiredTile))
      return { team: bidding, bid, desiredTile, invalidBid, invalidTile };
    desiredTile.owner = bidding;
    tilesOwned.push(desiredTile);
    (bidding === team ? myTiles : opponentTiles).push(desiredTile);
    return { team: bidding, bid, desiredTile, invalidBid, invalidTile, won: true };
  }

  function replyFor(value: unknown): string {
    if (value === null) return 'pass';
    if (value === undefined) return '!undefined; to pass, return null';
    if (typeof value !== 'object') return `!${inspect(value)}, not {gold, desiredTile} or null`;
    const { gold, desiredTile } = value as { gold?: unknown; desiredTile?: unknown };
    if (typeof gold !== 'number' || !(gold >= 0))
      return `!a bid whose gold is ${inspect(gold)}, not a number from 0 up`;
    if (desiredTile === undefined || desiredTile === null) return `${gold} `;
    const { id, x, y } = desiredTile as Partial<Tile>;
    if (typeof desiredTile !== 'object' || id === undefined || x === undefined || y === undefined)
      return `!a bid whose desiredTile is ${inspect(desiredTile)}, not a tile with id, x and y`;
    return `${gold} ${id}`;
  }

  return (message) => {
    bidder ??= typeof makeBid === 'function' ? makeBid : missingEntryPoint('makeBid');
    if (message === '') return '';
    // Only a deal has a letter where a turn has flags.
    if (message.charCodeAt(1) > 15) {
      startRound(message);
      player.gold = 128;
    } else {
      turns[turn] = {
        number: turn,
        tileGroup: letters[turn % 7],
        humanGold: message.charCodeAt(0),
        ogreGold: message.charCodeAt(4),
        humanBid: noteBid(message, 0, 'humans'),
        ogreBid: noteBid(message, 4, 'ogres'),
      };
      turn++;
      player.gold = message.charCodeAt(myOffset);
    }
    // The bot may have assigned to any of these.
    player.team = team;
    player.round = round;
    player.turns = turns;
    player.tileGroups = tileGroups;
    player.tileGrid = tileGrid;
    player.map = map;
    player.tilesOwned = tilesOwned;
    player.myTiles = myTiles;
    player.opponentTiles = opponentTiles;
    return replyFor(bidder.call(player, letters[turn % 7] ?? ''));
  };
};
