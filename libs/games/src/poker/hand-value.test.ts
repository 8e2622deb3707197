import { createRandom } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { cardsOf } from '#test/poker.ts';
import { shuffled } from '../shuffle.ts';
import { DECK } from './cards.ts';
import { CATEGORIES, categoryOf, handValue } from './hand-value.ts';

const valueOf = (names) => handValue(cardsOf(names));
const ROYAL_FLUSH = valueOf('As Ks Qs Js Ts');

/** For each category, best first, its hands and its distinct values. */
function census(handsByValue) {
  const rows = CATEGORIES.map(() => [0, 0]);
  for (const [value, hands] of handsByValue) {
    const row = rows[CATEGORIES.indexOf(categoryOf(value))];
    row[0] += hands;
    row[1]++;
  }
  return rows.reverse();
}

/** Every way to hold `size` cards, as the count of each rank. */
function* rankCounts(size, counts = []) {
  if (counts.length === 13) {
    if (size === 0) yield counts;
    return;
  }
  for (let count = 0; count <= Math.min(4, size); count++)
    yield* rankCounts(size - count, [...counts, count]);
}

function subsets(items, size) {
  if (size === 0) return [[]];
  return items.flatMap((item, at) =>
    subsets(items.slice(at + 1), size - 1).map((rest) => [item, ...rest]),
  );
}

describe('the census of all hands', () => {
  it('has the known counts for five cards', () => {
    const evaluate = handValue;
    const hands = new Map();
    for (let a = 0; a < 52; a++)
      for (let b = 0; b < a; b++)
        for (let c = 0; c < b; c++)
          for (let d = 0; d < c; d++)
            for (let e = 0; e < d; e++) {
              const value = evaluate([a, b, c, d, e]);
              hands.set(value, (hands.get(value) ?? 0) + 1);
            }
    expect(census(hands)).toEqual([
      [40, 10],
      [624, 156],
      [3744, 156],
      [5108, 1277],
      [10_200, 10],
      [54_912, 858],
      [123_552, 858],
      [1_098_240, 2860],
      [1_302_540, 1277],
    ]);
    expect([hands.size, hands.get(ROYAL_FLUSH)]).toEqual([7462, 4]);
  });

  // Hands with the same ranks, and the same of those in a flush, are valued once and weighted.
  it('has the known counts for seven cards', () => {
    const [OF_FOUR_SUITS, OF_THREE_SUITS] = [
      [1, 4, 6, 4, 1],
      [1, 3, 3, 1, 0],
    ];
    const hands = new Map();
    const add = (cards, ways) => {
      const value = handValue(cards);
      hands.set(value, (hands.get(value) ?? 0) + ways);
    };
    for (const counts of rankCounts(7)) {
      const ranks = [];
      counts.forEach((count, rank) => ranks.push(...Array(count).fill(rank)));
      const distinct = [...new Set(ranks)];
      let unsuited = distinct.reduce((ways, rank) => ways * OF_FOUR_SUITS[counts[rank]], 1);
      for (let size = 5; size <= distinct.length; size++) {
        for (const spades of subsets(distinct, size)) {
          const others = (rank) => counts[rank] - Number(spades.includes(rank));
          const ways = distinct.reduce((all, rank) => all * OF_THREE_SUITS[others(rank)], 4);
          const suit = (rank, at) => at - ranks.indexOf(rank) + Number(!spades.includes(rank));
          const cards = ranks.map((rank, at) => 4 * rank + suit(rank, at));
          add(cards, ways);
          unsuited -= ways;
        }
      }
      const cards = ranks.map((rank, at) => 4 * rank + (at % 4));
      add(cards, unsuited);
    }
    expect(census(hands)).toEqual([
      [41_584, 10],
      [224_848, 156],
      [3_473_184, 156],
      [4_047_644, 1277],
      [6_180_020, 10],
      [6_461_620, 575],
      [31_433_400, 763],
      [58_627_800, 1470],
      [23_294_460, 407],
    ]);
    expect([hands.size, hands.get(ROYAL_FLUSH)]).toEqual([4824, 4324]);
  });
});

describe('the order of hands', () => {
  it('goes by category, then by the ranks that form it, then by kickers', () => {
    const worstFirst = [
      ...['7s 5h 4d 3c 2s', 'Ks Qh Jd Tc 8s', 'As 6h 4d 3c 2s', 'As Kh Qd 3c 2s', 'As Kh Qd 4c 2s'],
      ...['2s 2h Ad Kc Qs', '3s 3h Kd Qc Js', '3s 3h Ad 4c 2s', '3s 3h Ad 5c 2s', '3s 3h Ad 5c 4s'],
      ...['Ks Kh Qd Qc As', 'As Ah 2d 2c Ks', 'As Ah 3d 3c 2s', 'As Ah 3d 3c 4s'],
      ...['2s 2h 2d Ac Ks', '3s 3h 3d 4c 2s', '3s 3h 3d 5c 2s', '3s 3h 3d 5c 4s'],
      ...['As 2h 3d 4c 5s', '2h 3d 4c 5s 6s', '9s Th Jd Qc Ks', 'Th Jd Qc Ks As'],
      ...['7s 5s 4s 3s 2s', 'Ks Qs Js Ts 8s', 'Ah 7h 5h 4h 2h', 'Ad 7d 5d 4d 3d'],
      ...['2s 2h 2d Ac As', '3s 3h 3d 2c 2s', '3s 3h 3d 4c 4s'],
      ...['2s 2h 2d 2c As', '3s 3h 3d 3c 2s', '3s 3h 3d 3c 4s'],
      ...['As 2s 3s 4s 5s', '2c 3c 4c 5c 6c', 'Th Jh Qh Kh Ah'],
    ];
    const outOfOrder = (hand, at) => at > 0 && valueOf(hand) <= valueOf(worstFirst[at - 1]);
    expect(worstFirst.filter(outOfOrder)).toEqual([]);
  });

  it('lets no suit break a tie', () => {
    expect(valueOf('As Ks 9s 5s 2s')).toBe(valueOf('Ac Kc 9c 5c 2c'));
  });

  it('values seven cards as the best five of them', () => {
    const random = createRandom(1, 0);
    // Few ranks or few suits bring out the rare categories.
    const decks = [DECK, DECK.slice(0, 20), DECK.slice(0, 32).filter((card) => card % 4 < 2)];
    const hands = Array.from({ length: 600 }, (_, at) => shuffled(decks[at % 3], random).slice(-7));
    expect(hands.map(handValue)).toEqual(
      hands.map((cards) => Math.max(...subsets(cards, 5).map(handValue))),
    );
    expect(new Set(hands.map(handValue).map(categoryOf)).size).toBe(CATEGORIES.length);
  });
});
