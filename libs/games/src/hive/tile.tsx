import type { ReactNode } from 'react';
import type { Bug, Piece } from './position.ts';

/** From a hexagon's centre to a corner. */
export const RADIUS = 30;
export const HEXAGON = 'M0-28 24.2-14V14L0 28-24.2 14V-14Z';

/** By owner: White's tiles and Black's keep their colours in either theme. */
const FACES = ['#f7f1e1', '#14161b'];
const RIMS = ['#b3a888', '#6b7280'];
const INKS: Record<Bug, readonly string[]> = {
  Q: ['#b97d00', '#f7c531'],
  B: ['#7443b8', '#bd9bf5'],
  S: ['#96401f', '#f0936b'],
  A: ['#1668c0', '#6db8ff'],
  G: ['#2a802c', '#7bd56f'],
};

const blob = (y: number, rx: number, ry = rx) => <ellipse cy={y} rx={rx} ry={ry} stroke="none" />;

/** Draws the right-hand limbs, and their mirror image. */
const limbs = (d: string, width = 1.7) => (
  <g fill="none" strokeWidth={width}>
    <path d={d} />
    <path d={d} transform="scale(-1 1)" />
  </g>
);

const INSECTS: Record<Bug, (face: string | undefined) => ReactNode> = {
  Q: (face) => (
    <>
      {limbs('M3-5C12-15 21-9 18-3S8-1 3-5M4-3C13 0 16 6 12 7M1-13Q2-18 6-19')}
      {blob(-11, 4)}
      {blob(-4, 4.5)}
      <path d="M0-1C9 0 8 12 0 19-8 12-9 0 0-1" stroke="none" />
      <path d="M-7 4H7M-6.5 8.5H6.5M-5 13H5" stroke={face} strokeWidth={1.8} />
    </>
  ),
  B: (face) => (
    <>
      {limbs('M6-5 12-8 14-13M8 2H14L17 6M7 9 12 12V16M2-11Q7-16 2-20')}
      {blob(-8, 5.5, 4.5)}
      {blob(5, 9.5, 12)}
      <path d="M0-3V17M-8-3H8" stroke={face} strokeWidth={1.4} />
    </>
  ),
  S: () => (
    <>
      {limbs('M2-5 7-11 5-19M3-4 13-9 16-14M3-2 14 0 19 6M3-1 11 7V17', 1.6)}
      {blob(-4, 4)}
      {blob(6, 6, 7.5)}
    </>
  ),
  A: () => (
    <>
      {limbs('M1-4 9-6 12-11M1-2H10L15 3M1 0 9 6 11 14M1-13 4-18 8-18', 1.5)}
      {blob(-11, 4)}
      {blob(-2, 2.6, 5.5)}
      {blob(11, 5, 8)}
    </>
  ),
  // From the side, where its hind leg shows.
  G: () => (
    <>
      <path d="M-12-4Q2-5 19 6 2 9-11 4Z" stroke="none" />
      <ellipse cx={-13} cy={-2} rx={4} ry={5.5} stroke="none" />
      <path d="M0 1 10-12" strokeWidth={4} />
      <path
        d="M10-12 13 13H17M-9 4-12 12H-15M-4 5-3 12H0M-14-6Q-13-16-3-18M-13-6Q-10-13-2-13"
        fill="none"
        strokeWidth={1.5}
      />
    </>
  ),
};

/** Centred on the origin. */
export function Tile({ piece: [owner, bug] }: { piece: Piece }) {
  const ink = INKS[bug][owner];
  return (
    <g strokeLinecap="round" strokeLinejoin="round">
      <path d={HEXAGON} fill={FACES[owner]} stroke={RIMS[owner]} strokeWidth={1.5} />
      <g fill={ink} stroke={ink}>
        {INSECTS[bug](FACES[owner])}
      </g>
    </g>
  );
}
