let bigBlind;

// In both protocols the first line ends with the blinds, and a prompt with the chips to call.
// Answers to other lines are dropped.
function onLine(line) {
  const words = line.split(' ');
  bigBlind ??= Number(words.at(-2));
  const owed = Number(words.at(-1));
  const choice = Math.floor(Math.random() * 3);
  if (choice === 0) return 0;
  return choice === 1 ? owed : owed + 1 + Math.floor(Math.random() * 5 * bigBlind);
}
