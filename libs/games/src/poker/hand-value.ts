import { rankOf, suitOf, type Card } from './cards.ts';

/** Worst first. */
export const CATEGORIES = [
  'high card',
  'one pair',
  'two pair',
  'three of a kind',
  'straight',
  'flush',
  'full house',
  'four of a kind',
  'straight flush',
] as const;
export type Category = (typeof CATEGORIES)[number];

/** A bit for each rank. Of two such sets of one size, the better is the greater number. */
type Ranks = number;

const RANK_BITS = 13;
const ACE = RANK_BITS - 1;

function count(ranks: Ranks): number {
  let bits = 0;
  for (let rest = ranks; rest !== 0; rest &= rest - 1) bits++;
  return bits;
}

function highest(ranks: Ranks, wanted: number): Ranks {
  let kept = ranks;
  for (let spare = count(ranks) - wanted; spare > 0; spare--) kept &= kept - 1;
  return kept;
}

/** One bit, which is higher for a better straight, or 0. The ace also stands below the two. */
function bestStraight(ranks: Ranks): number {
  const line = (ranks << 1) | (ranks >> ACE);
  return highest(line & (line >> 1) & (line >> 2) & (line >> 3) & (line >> 4), 1);
}

function value(category: Category, forming: Ranks, kickers: Ranks = 0): number {
  return (((CATEGORIES.indexOf(category) << RANK_BITS) | forming) << RANK_BITS) | kickers;
}

function flushValue(suit: Ranks): number {
  if (count(suit) < 5) return 0;
  const straight = bestStraight(suit);
  return straight ? value('straight flush', straight) : value('flush', highest(suit, 5));
}

/** The best five of five to seven cards. The greater value wins, and equal ones tie. */
export function handValue(cards: readonly Card[]): number {
  const suits: [Ranks, Ranks, Ranks, Ranks] = [0, 0, 0, 0];
  for (const card of cards) suits[suitOf(card) as 0 | 1 | 2 | 3] |= 1 << rankOf(card);
  const [s, h, d, c] = suits;

  // Seven cards are too few for a flush together with a full house or four of a kind.
  const flush = flushValue(s) || flushValue(h) || flushValue(d) || flushValue(c);
  if (flush) return flush;

  const held = s | h | d | c;
  const twiceOrMore = (s & h) | (d & c) | ((s | h) & (d | c));
  const three = highest((s & h & (d | c)) | (d & c & (s | h)), 1);
  const four = s & h & d & c;
  if (four) return value('four of a kind', four, highest(held ^ four, 1));
  if (three && twiceOrMore !== three) {
    return value('full house', three, highest(twiceOrMore ^ three, 1));
  }
  const straight = bestStraight(held);
  if (straight) return value('straight', straight);
  if (three) return value('three of a kind', three, highest(held ^ three, 2));
  const pairs = highest(twiceOrMore, 2);
  if (count(pairs) === 2) return value('two pair', pairs, highest(held ^ pairs, 1));
  if (pairs) return value('one pair', pairs, highest(held ^ pairs, 3));
  return value('high card', highest(held, 5));
}

export function categoryOf(handsValue: number): Category {
  const category = CATEGORIES[handsValue >> (2 * RANK_BITS)];
  if (!category) throw new Error(`poker: ${handsValue} is no hand's value`);
  return category;
}
