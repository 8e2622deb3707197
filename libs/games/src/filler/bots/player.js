/* exported playerWith */

// Makes an onLine that places each piece where its cells cost least in all. pricing(height, width)
// is called once, and gives costAt(row, column); enemyTook(row, column), if it gives that too, hears
// of each enemy cell.
function playerWith(pricing) {
  const rows = [];
  // Our cells that still touch an empty one. A piece hangs together, so it can overlap no other.
  let frontier = [];
  let me, prices, piece, pieceHeight;
  let pieceRow = -1;

  const isEmpty = (row, column) => rows[row]?.[column] === '.';

  function touchesEmpty({ row, column }) {
    for (let down = -1; down <= 1; down++) {
      for (let right = -1; right <= 1; right++)
        if (isEmpty(row + down, column + right)) return true;
    }
    return false;
  }

  function readRow(row, cells) {
    const before = rows[row];
    if (cells === before) return;
    rows[row] = cells;
    for (let column = 0; column < cells.length; column++) {
      const cell = cells[column];
      if (cell === before?.[column]) continue;
      if (cell === me) frontier.push({ row, column });
      else if (cell === 'O' || cell === 'X') prices.enemyTook?.(row, column);
    }
  }

  // The anchor is the one cell of the piece that lies on our own.
  function fits(top, left, anchor) {
    for (let index = 0; index < piece.length; index++) {
      const cell = piece[index];
      if (cell !== anchor && !isEmpty(top + cell.row, left + cell.column)) return false;
    }
    return true;
  }

  function cheapestCorner() {
    let best = '0 0';
    let least = Infinity;
    frontier = frontier.filter(touchesEmpty);
    for (const own of frontier) {
      for (const anchor of piece) {
        const top = own.row - anchor.row;
        const left = own.column - anchor.column;
        if (!fits(top, left, anchor)) continue;
        let cost = 0;
        for (const cell of piece) cost += prices.costAt(top + cell.row, left + cell.column);
        if (cost >= least) continue;
        least = cost;
        best = `${top} ${left}`;
      }
    }
    return best;
  }

  return (line) => {
    if (pieceRow >= 0) {
      for (let column = 0; column < line.length; column++) {
        if (line[column] === '*') piece.push({ row: pieceRow, column });
      }
      if (++pieceRow < pieceHeight) return;
      pieceRow = -1;
      return cheapestCorner();
    }
    if (line[0] >= '0' && line[0] <= '9') {
      readRow(Number(line.slice(0, 3)), line.slice(4).toUpperCase());
    } else if (line.startsWith('Piece')) {
      pieceHeight = parseInt(line.slice(6));
      pieceRow = 0;
      piece = [];
    } else if (line.startsWith('Plateau')) {
      prices ??= pricing(...line.match(/\d+/g).map(Number));
    } else if (line.startsWith('$$$')) {
      me = line[10] === '1' ? 'O' : 'X';
    }
  };
}
