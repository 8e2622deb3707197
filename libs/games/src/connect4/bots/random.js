/** The free cells in each column. */
let room = new Array(9).fill(5);

function onLine(line) {
  const [word, width, height] = line.split(' ');
  if (word === 'size') room = new Array(Number(width)).fill(Number(height));
  if (!/^\d$/.test(line)) return undefined;
  if (line !== '0') room[line - 1]--;
  const open = [...room.keys()].filter((x) => room[x] > 0);
  const choice = open[Math.floor(Math.random() * open.length)];
  room[choice]--;
  return choice + 1;
}
