import { COLOURS, SKIP, isWild, pointsIn, type Card } from './cards.ts';
import { drawnBy, rules, type Action, type State } from './rules.ts';

export const COLOUR_NAMES = { R: 'red', Y: 'yellow', G: 'green', B: 'blue', W: 'wild' };
/** From Skip on. */
const NAMES = ['Skip', 'Reverse', 'Draw Two', 'Wild', 'Wild Draw Four'];
const SHORT_NAMES = ['skip', 'rev', '+2', '', '+4'];
const HAND_ORDER = [...COLOURS, 'W'];
const CARDS_PER_ROW = 14;

export function describeCard(card: Card): string {
  const name = NAMES[card.value - SKIP] ?? card.value;
  const colour = COLOUR_NAMES[card.colour];
  return isWild(card) ? `${name}, ${colour}` : `${colour} ${name}`;
}

export function describeAction(action: Action): string {
  return typeof action === 'string' ? action : describeCard(action);
}

const shortName = ({ value, colour }: Card) => `${colour}${SHORT_NAMES[value - SKIP] ?? value}`;

export const inHandOrder = (one: Card, other: Card) =>
  HAND_ORDER.indexOf(one.colour) - HAND_ORDER.indexOf(other.colour) || one.value - other.value;

function handRows(hand: readonly Card[]): string[] {
  const names = hand.toSorted(inHandOrder).map(shortName);
  return Array.from({ length: Math.max(1, Math.ceil(names.length / CARDS_PER_ROW)) }, (_, row) =>
    names.slice(row * CARDS_PER_ROW, (row + 1) * CARDS_PER_ROW).join(' '),
  );
}

/** The top card and every hand, with `>` at the seat whose turn it is. */
export function drawText(state: State): string[] {
  const { players, top, direction, drawPile } = state;
  const mover = rules.outcome(state) ? undefined : state.mover;
  const hands = players.flatMap(({ hand, forfeited }, seat) => {
    const label = `${seat === mover ? '>' : ' '} ${'ABCDEFGHIJ'.charAt(seat)}  `;
    if (forfeited) return `${label}forfeited`;
    const head = `${label}${String(pointsIn(hand)).padStart(4)} points  `;
    const drawn = drawnBy(state, seat);
    const rows = [...handRows(hand), ...(drawn ? [`(has just drawn ${shortName(drawn)})`] : [])];
    return rows.map((row, index) =>
      ((index === 0 ? head : '').padEnd(head.length) + row).trimEnd(),
    );
  });
  return [
    `On top: ${describeCard(top)}. Draw pile: ${drawPile.length}. Play goes ${direction === 1 ? 'down' : 'up'} the list.`,
    ...hands,
  ];
}
