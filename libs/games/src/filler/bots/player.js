/* exported playerWith */

// Makes an onLine that places each piece where its cells cost least in all. Once a turn,
// pricing(rows, enemy) gives the function from a row and a column to that cell's cost.
function playerWith(pricing) {
  let me, enemy, rows, cells, pieceHeight;
  let pieceRow = -1;

  function cheapestCorner() {
    const costAt = pricing(rows, enemy);
    let best = '0 0';
    let least = Infinity;
    rows.forEach((line, row) => {
      for (let column = line.indexOf(me); column >= 0; column = line.indexOf(me, column + 1)) {
        for (const anchor of cells) {
          const top = row - anchor.row;
          const left = column - anchor.column;
          if (!fits(top, left, anchor)) continue;
          let cost = 0;
          for (const cell of cells) cost += costAt(top + cell.row, left + cell.column);
          if (cost < least) [least, best] = [cost, `${top} ${left}`];
        }
      }
    });
    return best;
  }

  // The anchor is the one cell of the piece that lies on our own.
  function fits(top, left, anchor) {
    for (const cell of cells) {
      if (cell !== anchor && rows[top + cell.row]?.[left + cell.column] !== '.') return false;
    }
    return true;
  }

  return (line) => {
    if (pieceRow >= 0) {
      for (let column = 0; column < line.length; column++) {
        if (line[column] === '*') cells.push({ row: pieceRow, column });
      }
      if (++pieceRow < pieceHeight) return;
      pieceRow = -1;
      return cheapestCorner();
    }
    if (line[0] >= '0' && line[0] <= '9') rows.push(line.slice(4).toUpperCase());
    else if (line.startsWith('Plateau')) rows = [];
    else if (line.startsWith('Piece'))
      [pieceHeight, pieceRow, cells] = [parseInt(line.slice(6)), 0, []];
    else if (line.startsWith('$$$')) [me, enemy] = line[10] === '1' ? 'OX' : 'XO';
  };
}
