/* global playerWith */

const onLine = playerWith((height, width) => ({
  costAt: (row, column) => Math.abs(row - (height - 1) / 2) + Math.abs(column - (width - 1) / 2),
}));
