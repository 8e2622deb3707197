import { BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK } from './board.ts';

// Drawn, since a system's fonts may lack the men or show some as emoji. Each fills a square of 100.
const FOOT = 'M24 88v-5q0-6 7-6h38q7 0 7 6v5z';

const SHAPES: Readonly<Record<number, { readonly body: string; readonly marks?: string }>> = {
  [PAWN]: { body: 'M35 77q8-12 8-25h-7q0-7 7-9a13 13 0 1 1 14 0q7 2 7 9h-7q0 13 8 25z' },
  [KNIGHT]: {
    body: 'M32 77q0-13 14-22q5-4 4-9q-6 5-14 6q-4 6-9 5q-8-3-8-9l14-23l2-12l8 7l6-8l3 9q24 7 20 56z',
    marks: 'M37 33l2-2M25 49l1-1',
  },
  [BISHOP]: {
    body: 'M35 77l4-12q-10-8-7-20q3-12 15-22a6 6 0 1 1 6 0q12 10 15 22q3 12-7 20l4 12z',
    marks: 'M50 38v16M43 46h14M40 65h20',
  },
  [ROOK]: {
    body: 'M32 77l4-8v-28l-8-7v-17h10v8h7v-8h10v8h7v-8h10v17l-8 7v28l4 8z',
    marks: 'M37 41h26M37 69h26',
  },
  [QUEEN]: {
    body: 'M31 77l-2-12l-12-32a4 4 0 1 1 3-1l15 21l1-29a4 4 0 1 1 3 0l11 27l11-27a4 4 0 1 1 3 0l1 29l15-21a4 4 0 1 1 3 1l-12 32l-2 12z',
    marks: 'M31 66q19-5 38 0',
  },
  [KING]: {
    body: 'M31 77l-1-11q-14-12-11-22q5-14 23-4q1-7 5-10v-6h-7v-6h7v-8h6v8h7v6h-7v6q4 3 5 10q18-10 23 4q3 10-11 22l-1 11z',
    marks: 'M31 66q19-5 38 0M43 42q5 8 7 20q2-12 7-20',
  },
};

/** At the top left of a square whose side is 100. */
export function Man({ piece }: { piece: number }) {
  const { body = '', marks } = SHAPES[Math.abs(piece)] ?? {};
  const [fill, line] = piece > 0 ? ['#fff', '#1c1c1c'] : ['#2b2b2b', '#e8e8e8'];
  return (
    <g strokeWidth={3} strokeLinejoin="round" strokeLinecap="round">
      <path d={body + FOOT} fill={fill} stroke="#1c1c1c" />
      {marks && <path d={marks} fill="none" stroke={line} />}
    </g>
  );
}
