import { cardName, suitOf, type Card } from './cards.ts';

/** In the order of `suitOf`. Shapes, since some systems draw the characters as emoji. */
const SUITS = [
  {
    name: 'spades',
    ink: '#1a1f2b',
    d: 'M0-10C4-5 9-2 9 2.5 9 7 3 8 1 4L3 10H-3L-1 4C-3 8-9 7-9 2.5-9-2-4-5 0-10',
  },
  {
    name: 'hearts',
    ink: '#cf2233',
    d: 'M0 10C-4 4-9.5 1-9.5-4-9.5-10-2-11 0-5 2-11 9.5-10 9.5-4 9.5 1 4 4 0 10',
  },
  { name: 'diamonds', ink: '#cf2233', d: 'M0-10 8 0 0 10-8 0Z' },
  {
    name: 'clubs',
    ink: '#1a1f2b',
    d: 'M-2.5-1.5A4.6 4.6 0 1 1 2.5-1.5 4.6 4.6 0 1 1 1 4L3 10H-3L-1 4A4.6 4.6 0 1 1-2.5-1.5',
  },
];

/** With no card, the place for one. */
export function CardFace({ card, width }: { card: Card | undefined; width: string }) {
  const size = { viewBox: '0 0 40 56', style: { display: 'block', width } };
  const outline = { x: 0.5, y: 0.5, width: 39, height: 55, rx: 5 };
  if (card === undefined) {
    return (
      <svg {...size} aria-hidden>
        <rect {...outline} fill="#0002" stroke="#fff3" />
      </svg>
    );
  }
  const suit = SUITS[suitOf(card)];
  const rank = cardName(card).charAt(0).replace('T', '10');
  return (
    <svg
      {...size}
      role="img"
      aria-label={`${rank} of ${suit?.name ?? ''}`}
      data-card={cardName(card)}
      fill={suit?.ink}
    >
      <rect {...outline} fill="#fff" stroke="#b9bfca" />
      <text x={20} y={24} fontSize={22} fontWeight={700} textAnchor="middle">
        {rank}
      </text>
      <path d={suit?.d} transform="translate(20 40)" />
    </svg>
  );
}
