/* global playerWith */

// A cell costs its steps, along rows and columns, to the nearest enemy cell.
const onLine = playerWith((height, width) => {
  const steps = new Int32Array(height * width).fill(height + width);
  return {
    costAt: (row, column) => steps[row * width + column],

    // The enemy only ever gains cells, so it is enough to spread each new one as far as it is nearest.
    enemyTook(row, column) {
      const queue = [];
      const reach = (cell, distance) => {
        if (distance >= steps[cell]) return;
        steps[cell] = distance;
        queue.push(cell);
      };
      reach(row * width + column, 0);
      for (const cell of queue) {
        const next = steps[cell] + 1;
        if (cell >= width) reach(cell - width, next);
        if (cell + width < steps.length) reach(cell + width, next);
        if (cell % width > 0) reach(cell - 1, next);
        if (cell % width < width - 1) reach(cell + 1, next);
      }
    },
  };
});
