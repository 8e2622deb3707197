const free = this.tileGroups[tileGroupLetter].filter((tile) => tile.owner === null);
return {
  gold: 1 + Math.floor(Math.random() * Math.min(16, this.gold)),
  desiredTile: free[Math.floor(Math.random() * free.length)],
};
