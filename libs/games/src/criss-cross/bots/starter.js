const across = this.team === 'humans' ? 'y' : 'x';
const wanted = this.tileGroups[tileGroupLetter].find(
  (tile) => tile.owner === null && tile[across] === 3,
);
return wanted ? { gold: 1 + Math.floor(Math.random() * 10), desiredTile: wanted } : null;
