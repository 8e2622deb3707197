import { createRandom, randomBelow, type Random } from '@ludus/match';

export const SIDE = 7;
export const GROUPS = 'ABCDEFG';
/** By seat. */
export const TEAMS = ['humans', 'ogres'] as const;
export type Team = (typeof TEAMS)[number];

export interface Tile {
  readonly id: string;
  readonly x: number;
  readonly y: number;
  readonly group: string;
  owner: Team | null;
}

const ZERO = '0'.charCodeAt(0);
const PLACES = Array.from({ length: SIDE * SIDE }, (_, index) => {
  const [x, y] = [Math.floor(index / SIDE), index % SIDE];
  return { id: `${x}.${y}`, x, y };
});

/** Where a tile is in a board, which is ordered by x and then y. */
export const INDEX_OF: ReadonlyMap<unknown, number> = new Map(
  PLACES.map(({ id }, index) => [id, index]),
);

/** The board's own text for an id, which is quicker to look up and to write than an equal piece of a reply. */
export function findId(text: string): string | undefined {
  const [x, y] = [text.charCodeAt(0) - ZERO, text.charCodeAt(2) - ZERO];
  const id = PLACES[x * SIDE + y]?.id;
  return id === text ? id : undefined;
}

/** The original's shuffle. It never inserts at the end, so (0, 0) is always in group A. */
export function deal(chance: Random): Tile[] {
  // The match loop records every draw of chance, so a round takes only one.
  const random = createRandom(randomBelow(chance, 2 ** 48), 0);
  const letters: string[] = [];
  for (let count = 0; count < PLACES.length; count++) {
    const place = randomBelow(random, count);
    for (let index = count; index > place; index--) letters[index] = letters[index - 1] ?? '';
    letters[place] = GROUPS.charAt(Math.floor(count / SIDE));
  }
  return PLACES.map(({ id, x, y }) => ({ id, x, y, group: letters.pop() ?? '', owner: null }));
}

/** A tile's distance from the edge at which this team starts. */
const stepOf = ({ x, y }: Tile, team: Team | null) => (team === 'humans' ? x : y);

const touch = (one: Tile, other: Tile) =>
  Math.abs(one.x - other.x) <= 1 && Math.abs(one.y - other.y) <= 1;

/** Whether the chain through this tile touches both of its owner's edges. */
export function joinsEdges(tiles: readonly Tile[], start: Tile): boolean {
  // Most purchases leave some step of the way without any tile, and need no search.
  let steps = 0;
  for (const tile of tiles) if (tile.owner === start.owner) steps |= 1 << stepOf(tile, start.owner);
  if (steps !== (1 << SIDE) - 1) return false;

  const owned = tiles.filter(({ owner }) => owner === start.owner);
  const chain = new Set([start]);
  for (const link of chain) for (const tile of owned) if (touch(tile, link)) chain.add(tile);
  const reached = [...chain].map((tile) => stepOf(tile, start.owner));
  return reached.includes(0) && reached.includes(SIDE - 1);
}

/** A shortest chain of a team's tiles between its edges; empty if it has none. */
export function winningPath(tiles: readonly Tile[], team: Team): Tile[] {
  const owned = tiles.filter(({ owner }) => owner === team);
  const paths = new Map(
    owned.filter((tile) => stepOf(tile, team) === 0).map((tile) => [tile, [tile]]),
  );
  for (const [end, path] of paths) {
    if (stepOf(end, team) === SIDE - 1) return path;
    for (const tile of owned) {
      if (touch(tile, end) && !paths.has(tile)) paths.set(tile, [...path, tile]);
    }
  }
  return [];
}
