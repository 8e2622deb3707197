/** Four times the rank, from 0 for a two to 12 for an ace, plus the suit. */
export type Card = number;

export const DECK: readonly Card[] = Array.from({ length: 52 }, (_, card) => card);

const RANK_LETTERS = '23456789TJQKA';
const SUIT_LETTERS = 'SHDC';

export const rankOf = (card: Card) => card >> 2;
export const suitOf = (card: Card) => card & 3;

/** As the protocols write it, with the ace as 1: "13 S" is the king of spades. */
export function cardTokens(card: Card): string {
  return `${((rankOf(card) + 1) % 13) + 1} ${SUIT_LETTERS.charAt(suitOf(card))}`;
}

/** As players write it: "Ks". */
export type CardName = string;

export function cardName(card: Card): CardName {
  return RANK_LETTERS.charAt(rankOf(card)) + SUIT_LETTERS.charAt(suitOf(card)).toLowerCase();
}

export function cardNamed(name: CardName): Card {
  return (
    4 * RANK_LETTERS.indexOf(name.charAt(0)) + SUIT_LETTERS.indexOf(name.charAt(1).toUpperCase())
  );
}
