export const COLOURS = ['R', 'Y', 'G', 'B'] as const;
type Colour = (typeof COLOURS)[number];

/** Values below these are the numbers. Bots use them as literals, so they are fixed. */
export const [SKIP, REVERSE, DRAW_TWO, WILD, WILD_DRAW_FOUR] = [10, 11, 12, 13, 14];

/** A wild is `W` in a hand or a pile, and has its named colour while it is played or on top. */
export type Card = Readonly<{ value: number; colour: Colour | 'W' }>;

export const isWild = ({ value }: Card) => value >= WILD;

export const asHeld = (card: Card): Card => (isWild(card) ? { ...card, colour: 'W' } : card);

export const makeCard = ({ value, colour }: Card) => `${value} ${colour}`;

export function parseCard(text: string): Card | undefined {
  const [, value, letter] = /^(\d|1[0-4])[ \t]+(.)$/.exec(text) ?? [];
  const colour = letter === 'W' ? letter : COLOURS.find((each) => each === letter);
  return colour && { value: Number(value), colour };
}

export function pointsIn(cards: readonly Card[]): number {
  return cards.reduce(
    (sum, card) => sum + (isWild(card) ? 50 : card.value >= SKIP ? 20 : card.value),
    0,
  );
}

export function createDeck(): Card[] {
  return COLOURS.flatMap((colour): Card[] => [
    ...Array.from({ length: WILD }, (_, value) => ({ value, colour })).flatMap((card) =>
      card.value === 0 ? [card] : [card, card],
    ),
    { value: WILD, colour: 'W' },
    { value: WILD_DRAW_FOUR, colour: 'W' },
  ]);
}
