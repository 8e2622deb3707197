import {
  COLOURS,
  DRAW_TWO,
  REVERSE,
  SKIP,
  WILD,
  WILD_DRAW_FOUR,
  isWild,
  makeCard,
  type Card,
} from './cards.ts';
import { describeCard } from './drawing.ts';

const DARK = '#1d2027';
const PAINTS = { R: '#d6302f', Y: '#f5c421', G: '#23863c', B: '#1b66cc', W: DARK };
/** Each colour has a shape too, for those who cannot tell them apart. */
const SHAPES = {
  R: 'M0-5 5 0 0 5-5 0Z',
  Y: 'M0-4.5 5 4H-5Z',
  G: 'M-3.8-3.8H3.8V3.8H-3.8Z',
  B: 'M-4.2 0A4.2 4.2 0 1 0 4.2 0 4.2 4.2 0 1 0-4.2 0',
  W: '',
};
const SIGNS = new Map([
  [SKIP, 'M-7 0A7 7 0 1 0 7 0 7 7 0 1 0-7 0M-5 5 5-5'],
  [REVERSE, 'M-4 7V-7M-8-3-4-7 0-3M4-7V7M0 3 4 7 8 3'],
]);
const WORDS = new Map([
  [DRAW_TWO, '+2'],
  [WILD, 'W'],
  [WILD_DRAW_FOUR, '+4'],
]);
const OUTLINE = { x: 1, y: 1, width: 38, height: 56, rx: 5 };

function Sign({ value, ink, transform }: { value: number; ink: string; transform: string }) {
  const d = SIGNS.get(value);
  return d ? (
    <path
      {...{ d, transform }}
      fill="none"
      stroke={ink}
      strokeWidth={2.6}
      strokeLinecap="round"
      strokeLinejoin="round"
    />
  ) : (
    <text
      transform={transform}
      y={7}
      fontSize={value < SKIP ? 21 : 17}
      fontWeight={800}
      textAnchor="middle"
      fill={ink}
    >
      {WORDS.get(value) ?? value}
    </text>
  );
}

export function ColourMark({ colour }: { colour: Card['colour'] }) {
  return (
    <svg aria-hidden viewBox="-6 -6 12 12" style={{ width: '1.1em', flex: 'none' }}>
      <path d={SHAPES[colour]} fill={PAINTS[colour]} />
    </svg>
  );
}

/** The left edge alone names it, since cards overlap in a long hand. */
export function CardFace({ card, width }: { card: Card; width: string }) {
  const { value, colour } = card;
  const ink = colour === 'Y' ? DARK : '#fff';
  return (
    <svg
      role="img"
      aria-label={describeCard(card).replace(', wild', '')}
      data-card={makeCard(card)}
      viewBox="0 0 40 58"
      style={{ display: 'block', width }}
    >
      <rect {...OUTLINE} fill={PAINTS[colour]} stroke="#fff" strokeWidth={2} />
      <rect
        x={0.3}
        y={0.3}
        width={39.4}
        height={57.4}
        rx={5.7}
        fill="none"
        stroke="#0005"
        strokeWidth={0.6}
      />
      <ellipse
        rx={13}
        ry={19}
        transform="translate(21 32) rotate(28)"
        fill={isWild(card) ? DARK : '#fff'}
      />
      <Sign value={value} ink={ink} transform="translate(9.5 10) scale(0.55)" />
      <Sign value={value} ink={isWild(card) ? '#fff' : DARK} transform="translate(21 32)" />
      <path d={SHAPES[colour]} transform="translate(32.5 50.5) scale(0.8)" fill={ink} />
      <path d={SHAPES[colour]} transform="translate(6.8 21) scale(0.75)" fill={ink} />
      {colour === 'W' &&
        COLOURS.map((each, index) => (
          <path
            key={each}
            d={SHAPES[each]}
            transform={`translate(${8 + 8 * index} 50) scale(0.75)`}
            fill={PAINTS[each]}
          />
        ))}
    </svg>
  );
}

export function CardBack({ width }: { width: string }) {
  return (
    <svg aria-hidden viewBox="0 0 40 58" style={{ display: 'block', width }}>
      <rect {...OUTLINE} fill={DARK} stroke="#fff" strokeWidth={2} />
      <ellipse rx={12} ry={21} transform="translate(20 29) rotate(28)" fill="#59606e" />
    </svg>
  );
}
