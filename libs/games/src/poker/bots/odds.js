// Guesses its chance of holding the best hand by rules of thumb, and weighs that against the pot.
const ACE = 14;

let me, seats, bigBlind, smallBlind, hear;
let hole, board, pot, paid, rivals, raises;
/** At a table, the lines still to come of those that open a hand. */
let openingLines = 0;

function readCard(words, at) {
  return { rank: words[at] === '1' ? ACE : Number(words[at]), suit: words[at + 1] };
}

function chanceBeforeFlop() {
  const high = Math.max(hole[0].rank, hole[1].rank);
  const low = Math.min(hole[0].rank, hole[1].rank);
  if (high === low) return 0.46 + 0.028 * high;
  return 0.23 + 0.022 * high + 0.009 * low + (hole[0].suit === hole[1].suit ? 0.03 : 0);
}

/** The most cards of one suit, and the most ranks of one straight. */
function progress(cards) {
  const suits = { S: 0, H: 0, D: 0, C: 0 };
  let ranks = 0;
  for (const { rank, suit } of cards) {
    suits[suit]++;
    ranks |= (1 << rank) | (rank === ACE ? 2 : 0);
  }
  let straight = 0;
  for (let run = 0, rank = 1; rank <= ACE; rank++) {
    run += ((ranks >> rank) & 1) - (rank > 5 ? (ranks >> (rank - 5)) & 1 : 0);
    straight = Math.max(straight, run);
  }
  return { flush: Math.max(suits.S, suits.H, suits.D, suits.C), straight };
}

/** From the pairs and better that its own cards make; those on the board are everyone's. */
function chanceFromPairs() {
  const onBoard = ({ rank }) => board.filter((card) => card.rank === rank).length;
  const [first, second] = hole.map(onBoard);
  const pocketPair = hole[0].rank === hole[1].rank;
  if (first + second >= 3 || (pocketPair && first > 0)) return 0.95;
  if (first + second === 2) return 0.9;
  if (!pocketPair && first + second === 0) {
    return 0.08 + 0.022 * Math.max(hole[0].rank, hole[1].rank);
  }
  const { rank } = hole[second > 0 ? 1 : 0];
  return 0.82 - 0.08 * board.filter((card) => card.rank > rank).length;
}

function chanceAfterFlop() {
  const ours = progress([...hole, ...board]);
  const shared = progress(board);
  const threats = Number(shared.flush >= 4) + Number(shared.straight >= 4);
  if (ours.flush >= 5 && ours.flush > shared.flush) return shared.flush === 3 ? 0.97 : 0.82;
  if (ours.straight === 5 && shared.straight < 5) return 0.95 - 0.08 * threats;
  const draws = Number(ours.flush === 4) + Number(ours.straight === 4) / 2;
  const made = chanceFromPairs() - 0.12 * threats;
  return made + (threats > 0 ? 0 : (1 - made) * draws * 0.17 * (5 - board.length));
}

function decide(owed) {
  const againstOne = board.length === 0 ? chanceBeforeFlop() : chanceAfterFlop();
  // Some rivals will fold, and one who bets much is likely to hold more than a random hand.
  const pressure = owed > bigBlind ? owed / pot : 0;
  const chance = againstOne ** (rivals ** 0.7 + pressure);
  const fairShare = 1 / (rivals + 1);
  const edge = (chance - fairShare) / (1 - fairShare);
  if (edge > 0.2 + 0.3 * raises) {
    raises++;
    return owed + Math.ceil((pot + owed) * (0.4 + edge));
  }
  return chance * (pot + owed) >= owed ? owed : 0;
}

function startHand(words) {
  hole = [readCard(words, 2), readCard(words, 4)];
  board = [];
  raises = 0;
}

function hearHeadsUp(words) {
  if (words[1] === '0') {
    startHand(words);
    paid = words[6] === me ? smallBlind : bigBlind;
    rivals = 1;
  } else if (words[1] === '2') {
    const owed = Number(words[2]);
    // No line reports the opponent's bets, but it has paid what we have and what we owe.
    pot = 2 * paid + owed;
    const reply = decide(owed);
    paid += reply;
    return reply;
  }
}

function hearTable(words) {
  const [id, chips] = [words[0], Number(words[1])];
  if (openingLines > 0) {
    if (openingLines-- <= seats && id !== me && chips > 0) rivals++;
  } else if (id === '0') {
    if (words[1] !== '0') return;
    startHand(words);
    openingLines = seats + 1;
    pot = bigBlind + smallBlind;
    rivals = 0;
  } else if (id === me) {
    // A rival whose blind took its last chip was not counted.
    rivals = Math.max(rivals, 1);
    const reply = decide(chips);
    pot += reply;
    return reply;
  } else if (chips < 0) rivals--;
  else pot += chips;
}

function onLine(line) {
  const words = line.split(' ');
  if (!hear) {
    me = words[1];
    [bigBlind, smallBlind] = words.slice(-2).map(Number);
    // Only a table's first line gives the number of seats.
    [seats, hear] = words.length === 5 ? [Number(words[2]), hearTable] : [2, hearHeadsUp];
  } else if (line.startsWith('0 1 ')) {
    board.push(readCard(words, 2));
    raises = 0;
  } else return hear(words);
}
