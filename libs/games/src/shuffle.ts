import { randomBelow, type Random } from '@ludus/match';

/** Each card goes to a random place among those before it, so every order is as likely. */
export function shuffled<Card>(cards: readonly Card[], random: Random): Card[] {
  const pile: Card[] = [];
  for (const card of cards) pile.splice(randomBelow(random, pile.length + 1), 0, card);
  return pile;
}
