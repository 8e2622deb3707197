/* global playerWith */

const onLine = playerWith((rows) => {
  const middleRow = (rows.length - 1) / 2;
  const middleColumn = (rows[0].length - 1) / 2;
  return (row, column) => Math.abs(row - middleRow) + Math.abs(column - middleColumn);
});
