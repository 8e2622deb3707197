// In both protocols a prompt ends with the chips to call. Answers to other lines are dropped.
function onLine(line) {
  return line.slice(line.lastIndexOf(' ') + 1);
}
