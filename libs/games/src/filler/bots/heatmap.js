/* global playerWith */

let steps;

// Steps along rows and columns to the nearest enemy cell: one sweep down the board and one back up.
// A border of distant cells all round saves checking for edges.
const onLine = playerWith((rows, enemy) => {
  const stride = rows[0].length + 2;
  const at = (row, column) => (row + 1) * stride + column + 1;
  steps ??= new Int32Array((rows.length + 2) * stride);
  steps.fill(steps.length);
  rows.forEach((line, row) => {
    for (let column = 0, cell = at(row, 0); column < line.length; column++, cell++) {
      steps[cell] =
        line[column] === enemy ? 0 : Math.min(steps[cell - 1], steps[cell - stride]) + 1;
    }
  });
  for (let row = rows.length - 1; row >= 0; row--) {
    for (let cell = at(row, stride - 3), first = at(row, 0); cell >= first; cell--) {
      steps[cell] = Math.min(steps[cell], steps[cell + 1] + 1, steps[cell + stride] + 1);
    }
  }
  return (row, column) => steps[at(row, column)];
});
