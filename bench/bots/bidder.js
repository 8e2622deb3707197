const group = this.tileGroups[tileGroupLetter];
return {
  gold: 1 + Math.floor(Math.random() * 12),
  desiredTile: group[Math.floor(Math.random() * group.length)],
};
