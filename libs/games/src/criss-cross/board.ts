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

/** Whether the chain through this tile touches both of its owner's edges. */
export function joinsEdges(tiles: readonly Tile[], start: Tile): boolean {
  const stepOf = ({ x, y }: Tile) => (start.owner === 'humans' ? x : y);
  // Most purchases leave some step of the way without any tile, and need no search.
  let steps = 0;
  for (const tile of tiles) if (tile.owner === start.owner) steps |= 1 << stepOf(tile);
  if (steps !== (1 << SIDE) - 1) return false;

  const owned = tiles.filter(({ owner }) => owner === start.owner);
  const chain = new Set([start]);
  for (const { x, y } of chain) {
    for (const tile of owned)
      if (Math.abs(tile.x - x) <= 1 && Math.abs(tile.y - y) <= 1) chain.add(tile);
  }
  const reached = [...chain].map(stepOf);
  return reached.includes(0) && reached.includes(SIDE - 1);
}
