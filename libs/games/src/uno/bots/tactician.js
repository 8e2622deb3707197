const [SKIP, REVERSE, DRAW_TWO, WILD, WILD_DRAW_FOUR] = [10, 11, 12, 13, 14];

const hand = [];
/** By ID, the colour on which that player last drew by choice, and which it probably still lacks. */
const lacks = [];
let myId, top, isPenaltyDue;
/** From the latest prompt. `next` is an ID. */
let table;

const cardOf = (value, colour) => ({ value: Number(value), colour });
const countOf = (cards, colour) => cards.filter((card) => card.colour === colour).length;

function fits({ value, colour }) {
  if (value === WILD_DRAW_FOUR) return countOf(hand, top.colour) === 0;
  return value === WILD || value === top.value || colour === top.colour;
}

/** How good it is to play this card from the hand, leaving `colour` as the current one. */
function worthOf(card, colour) {
  const { value } = card;
  const { next, nextHolds, isDuel } = table;
  const rest = hand.filter((other) => other !== card);
  const stopsNext =
    value === WILD_DRAW_FOUR ||
    value === SKIP ||
    value === DRAW_TWO ||
    (value === REVERSE && isDuel);
  let worth = 2 * countOf(rest, colour) + Math.random();
  if (lacks[next] === colour) worth += 5;
  // A wild can be played on anything later. Of other cards, the costly ones go first.
  worth += value >= WILD ? -30 : value / 5;
  if (stopsNext && nextHolds <= 2) worth += value === WILD_DRAW_FOUR ? 30 : 10;
  if (stopsNext && isDuel && value < WILD) {
    // The next move is ours too, which helps only if another card can follow.
    worth += rest.some((other) => other.colour === colour || other.value === value) ? 10 : -3;
  }
  return worth;
}

function bestOf(cards) {
  let best = { answer: -1, worth: -Infinity };
  for (const card of cards) {
    for (const colour of card.value >= WILD ? 'RYGB' : card.colour) {
      const worth = worthOf(card, colour);
      if (worth > best.worth) best = { answer: `${card.value} ${colour}`, worth };
    }
  }
  return best.answer;
}

function choose(direction, sizes) {
  let seat = myId - 1;
  do seat = (seat + direction + sizes.length) % sizes.length;
  while (sizes[seat] === 0);
  table = { next: seat + 1, nextHolds: sizes[seat], isDuel: sizes.filter(Boolean).length === 2 };
  return bestOf(hand.filter(fits));
}

function seePlayed(id, card) {
  top = card;
  isPenaltyDue = card.value === DRAW_TWO || card.value === WILD_DRAW_FOUR;
  if (id !== myId) return;
  const isIt = ({ value, colour }) =>
    value === card.value && (value >= WILD || colour === card.colour);
  hand.splice(hand.findIndex(isIt), 1);
}

function onLine(line) {
  const [, type, ...words] = line.split(' ');
  if (myId === undefined) myId = Number(type);
  else if (type === '0' || type === '4') {
    for (let at = 0; at < words.length; at += 2) hand.push(cardOf(words[at], words[at + 1]));
  } else if (type === '1') seePlayed(Number(words[0]), cardOf(words[1], words[2]));
  else if (type === '2') return choose(Number(words[2]), words.slice(3).map(Number));
  else if (type === '6') return bestOf(hand.slice(-1));
  else if (type === '5') {
    lacks[words[0]] = isPenaltyDue ? undefined : top.colour;
    isPenaltyDue = false;
  }
  return undefined;
}
