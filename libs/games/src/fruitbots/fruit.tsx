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
