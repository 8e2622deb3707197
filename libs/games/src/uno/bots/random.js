const hand = [];
let myId;

const pick = (items) => items[Math.floor(Math.random() * items.length)];
const named = (card) => card.replace('W', () => pick('RYGB'));

function choose(value, colour) {
  const hasColour = hand.some((card) => card.endsWith(colour));
  const playable = hand.filter((card) =>
    card === '14 W'
      ? !hasColour
      : card === '13 W' || card.startsWith(`${value} `) || card.endsWith(colour),
  );
  return playable.length > 0 ? named(pick(playable)) : -1;
}

function onLine(line) {
  const [, type, ...words] = line.split(' ');
  if (myId === undefined) myId = type;
  else if (type === '0' || type === '4') hand.push(...line.match(/\d+ [A-Z]/g));
  else if (type === '2') return choose(words[0], words[1]);
  else if (type === '6') return named(words.join(' '));
  else if (type === '1' && words[0] === myId) {
    // Only now does a card leave the hand, since a move may have been substituted.
    hand.splice(hand.indexOf(`${words[1]} ${words[1] >= 13 ? 'W' : words[2]}`), 1);
  }
  return undefined;
}
