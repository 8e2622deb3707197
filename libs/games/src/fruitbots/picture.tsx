import { boardHeight, seatColour, type PictureProps } from '../picture.ts';
import { fruitAt, type Point } from './board.ts';
import { FRUIT_NAMES } from './drawing.ts';
import type { Move, State } from './rules.ts';

const LEAF = '#4c9a3f';
const STALK = {
  fill: 'none',
  stroke: '#8a6a42',
  strokeWidth: 0.6,
  strokeLinecap: 'round',
} as const;

/** In the order of their types, each in a box of 10 by 10. Their shapes differ as their colours do. */
const SHAPES = [
  <>
    <path
      d="M5 3.3C3 1.9 1.3 3.5 1.6 5.600S3.5 9.3 5 8.600C6.5 9.3 8.1 7.7 8.4 5.600S7 1.9 5 3.3"
      fill="#7fbf3f"
    />
    <path d="M5 3.400Q4.9 2.1 5.7 1.3" {...STALK} />
  </>,
  <>
    <path d="M7.6 1.800C7.4 5.3 4.8 6.8 1.3 6.600C2.6 9.8 10.6 9 8.5 1.900Z" fill="#f0c52e" />
    <path d="M8.05 2L7.9 1.2" {...STALK} />
  </>,
  <>
    <path d="M3.1 6Q4 3 6.2 1.400Q6.2 3.8 7 6" {...STALK} stroke={LEAF} />
    <circle cx={3} cy={6.8} r={1.8} fill="#d62f4b" />
    <circle cx={7} cy={7} r={1.8} fill="#d62f4b" />
  </>,
  <>
    <path d="M0.8 3.400a4.2 4.2 0 0 0 8.4 0z" fill="#2f8f4e" />
    <path d="M1.6 3.400a3.4 3.4 0 0 0 6.8 0z" fill="#f56d7e" />
    <path d="M3.5 4.600h0M5 5.300h0M6.5 4.600h0" {...STALK} stroke="#40222a" />
  </>,
  <>
    <circle cx={5} cy={5.5} r={3.3} fill="#f79a1e" />
    <path d="M5 2.700Q5.6 0.9 7.6 1.400Q6.9 3.2 5 2.7" fill={LEAF} />
  </>,
];

/** Fills the cell whose top left corner is here. Types count from 1. */
export function Fruit({ type, x = 0, y = 0 }: { type: number; x?: number; y?: number }) {
  return <g transform={`translate(${x} ${y}) scale(0.1)`}>{SHAPES[type - 1]}</g>;
}

type Props = PictureProps<State, Move>;

const isSame = (one: Point, other: Point) => one.x === other.x && one.y === other.y;

/** Makes room for whatever shares its cell. */
function Robot({ state: { robots, board }, seat }: { state: State; seat: number }) {
  const robot = robots[seat === 0 ? 0 : 1];
  const crowded = isSame(...robots) || fruitAt(board.cells, robot) > 0;
  const [size, shift] = crowded ? [0.06, seat === 0 ? 0 : 0.4] : [0.1, 0];
  return (
    <g
      transform={`translate(${robot.x + shift} ${robot.y + shift}) scale(${size})`}
      fill={seatColour(seat)}
      opacity={robot.forfeited ? 0.45 : 1}
    >
      <path d="M4.7 1.5h.6V3h-.6z" />
      <circle cx={5} cy={1.3} r={0.7} />
      <rect x={1.2} y={2.6} width={7.6} height={6.3} rx={seat === 0 ? 1.4 : 3} />
      <path
        d="M3.5 4.9v.5M6.5 4.9v.5M4 7.3h2"
        stroke="var(--surface)"
        strokeWidth={0.9}
        strokeLinecap="round"
      />
    </g>
  );
}

function Grid({ state, previous }: Props) {
  const { board, robots } = state;
  const { width, height, cells } = board;
  const lines = [
    ...Array.from({ length: width - 1 }, (_, x) => `M${x + 1} 0v${height}`),
    ...Array.from({ length: height - 1 }, (_, y) => `M0 ${y + 1}h${width}`),
  ];
  return (
    <svg
      role="img"
      aria-label={`A grid of ${width} by ${height}, with robots at ${robots.map(({ x, y }) => `${x}, ${y}`).join(' and ')}`}
      viewBox={`0 0 ${width} ${height}`}
      style={{ display: 'block', width: '100%', maxHeight: boardHeight('56px') }}
    >
      <rect width={width} height={height} rx={0.15} fill="var(--sunken)" />
      <path d={lines.join('')} stroke="var(--surface)" strokeWidth={0.04} />
      {robots.map((robot, seat) => {
        const before = previous?.robots[seat] ?? robot;
        const took = robot.held.some((held, type) => held !== before.held[type]);
        return (
          <rect
            key={seat}
            x={Math.min(robot.x, before.x)}
            y={Math.min(robot.y, before.y)}
            width={1 + Math.abs(robot.x - before.x)}
            height={1 + Math.abs(robot.y - before.y)}
            rx={0.15}
            fill={seatColour(seat)}
            opacity={took ? 0.4 : 0.15}
          />
        );
      })}
      {cells.flatMap((column, x) =>
        column.map((type, y) => type > 0 && <Fruit key={`${x} ${y}`} type={type} x={x} y={y} />),
      )}
      <Robot state={state} seat={0} />
      <Robot state={state} seat={1} />
    </svg>
  );
}

/** For each fruit, a bar that the seats fill from either end. Past its middle, the fruit is won. */
function Tallies({ state: { board, robots }, names }: Props) {
  return (
    <div style={{ display: 'flex', justifyContent: 'center', gap: '3%' }}>
      {board.totals.map((total, index) => {
        const [first = 0, second = 0] = robots.map(({ held }) => held[index] ?? 0);
        const label = `${FRUIT_NAMES[index] ?? ''}: ${names[0] ?? ''} has ${first} of ${total}, and ${names[1] ?? ''} ${second}`;
        const [left, right] = [(3 * first) / total, (3 * second) / total];
        return (
          <svg
            key={index}
            role="img"
            aria-label={label}
            viewBox="0 0 3 1.35"
            style={{ flex: '0 1 90px', minWidth: 0 }}
          >
            <title>{label}</title>
            <Fruit type={index + 1} x={1} />
            <g fontSize={0.52} fontWeight={650} textAnchor="middle">
              <text x={0.5} y={0.75} fill={seatColour(0)}>
                {first}
              </text>
              <text x={2.5} y={0.75} fill={seatColour(1)}>
                {second}
              </text>
            </g>
            <path d="M0 1.2h3" stroke="var(--line)" strokeWidth={0.18} />
            <path d={`M0 1.2h${left}`} stroke={seatColour(0)} strokeWidth={0.18} />
            <path d={`M3 1.2h${-right}`} stroke={seatColour(1)} strokeWidth={0.18} />
            <path d="M1.5 1.05v.3" stroke="var(--muted)" strokeWidth={0.04} />
          </svg>
        );
      })}
    </div>
  );
}

export function Picture(props: Props) {
  return (
    <div style={{ display: 'grid', gap: 14 }}>
      <Grid {...props} />
      <Tallies {...props} />
    </div>
  );
}
