const BLOCKED = 99;
const tiles = this.tileGrid.flat();
const indexOf = (tile) => 7 * tile.x + tile.y;

/** For each tile, how many the team must buy to reach it from one edge, itself included. */
function costsFrom(team, edge) {
  const along = team === 'humans' ? 'x' : 'y';
  const costs = tiles.map(() => BLOCKED);
  const queue = [];
  const reach = (tile, before) => {
    const cost = before + (tile.owner === null ? 1 : tile.owner === team ? 0 : BLOCKED);
    if (cost >= costs[indexOf(tile)]) return;
    costs[indexOf(tile)] = cost;
    queue.push(tile);
  };
  for (const tile of tiles) if (tile[along] === edge) reach(tile, 0);
  for (const tile of queue) for (const next of tile.neighbors) reach(next, costs[indexOf(tile)]);
  return costs;
}

/** How many tiles the team lacks, and whether a free tile is on a path that short. */
function survey(team) {
  const [near, far] = [costsFrom(team, 0), costsFrom(team, 6)];
  const through = (tile) => near[indexOf(tile)] + far[indexOf(tile)] - 1;
  const lacks = Math.min(...tiles.filter((tile) => tile.owner === null).map(through));
  return { lacks, wants: (tile) => lacks < BLOCKED && through(tile) === lacks };
}

if (this.gold === 0) return null;
const mine = survey(this.team);
const theirs = survey(this.team === 'humans' ? 'ogres' : 'humans');
const theirGold = this.turns.at(-1)?.[this.team === 'humans' ? 'ogreGold' : 'humanGold'] ?? 128;

const free = this.tileGroups[tileGroupLetter].filter((tile) => tile.owner === null);
const worth = (tile) =>
  20 * mine.wants(tile) + 3 * theirs.wants(tile) - Math.abs(tile.x - 3) - Math.abs(tile.y - 3);
const desiredTile = free.reduce((best, tile) => (worth(tile) > worth(best) ? tile : best));

const outbid = Math.min(this.gold, theirGold + 1);
if (mine.lacks === 1 && mine.wants(desiredTile)) return { gold: this.gold, desiredTile };
// Only one tile is sold in a turn, so buying any of them stops the opponent.
if (theirs.lacks === 1 && theirGold > 0 && free.some(theirs.wants))
  return { gold: outbid, desiredTile };
if (!mine.wants(desiredTile)) return null;
const share = (this.gold / mine.lacks) * (0.8 + 0.3 * Math.random());
return { gold: Math.min(outbid, Math.max(1, share)), desiredTile };
