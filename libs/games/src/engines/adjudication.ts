// Ends a match early by the engines' own scores, by the rules that fastchess has.

import type { Assessment, OptionSpecs, Seat } from '@ludus/match';
import { drawBy, lossBy, type Ending } from './ending.ts';

export type AdjudicationOptions = Readonly<
  Record<
    'resignScore' | 'resignMoves' | 'drawScore' | 'drawMoves' | 'drawFrom' | 'maxMoves',
    number | null
  >
>;

/** These are not the options' defaults, which every match would show as if it were adjudicated. */
const USUAL = { resignMoves: 3, drawMoves: 8, drawFrom: 40 };

const integer = (summary: string, defaultValue: number | null, min = 1) =>
  ({ kind: 'integer', summary, min, max: 100_000, default: defaultValue }) as const;

export const adjudicationOptions = (maxMoves: number | null): OptionSpecs<AdjudicationOptions> => ({
  resignScore: integer('an engine loses once it sees itself so many centipawns behind', null),
  resignMoves: integer(`for so many of its moves in a row, or else ${USUAL.resignMoves}`, null),
  drawScore: integer('it is a draw once both engines are within so many centipawns of 0', null, 0),
  drawMoves: integer(`for so many quiet moves of each, or else ${USUAL.drawMoves}`, null),
  drawFrom: integer(`and once so many moves have been made, or else ${USUAL.drawFrom}`, null, 0),
  maxMoves: integer('it is a draw after so many moves of each side', maxMoves),
});

export interface Adjudication {
  readonly options: AdjudicationOptions;
  plies: number;
  /** In a row: each seat's moves with a losing score, and both seats' with a level one. */
  readonly losing: [number, number];
  level: number;
}

export type Adjudicated = 'resignation' | 'level-scores' | 'max-moves';

export const startAdjudication = (options: AdjudicationOptions): Adjudication => ({
  options,
  plies: 0,
  losing: [0, 0],
  level: 0,
});

interface Ply {
  readonly seat: Seat;
  readonly assessment: Assessment | undefined;
  /** Of both sides, with those that led to the opening. */
  readonly movesMade: number;
  /** Something has changed for good, as by a capture. */
  readonly makesProgress: boolean;
}

/** Takes note of a ply, and says if the match ends with it. */
export function adjudicate(
  tally: Adjudication,
  { seat, assessment, movesMade, makesProgress }: Ply,
): Ending<Adjudicated> | null {
  const { resignScore, resignMoves, drawScore, drawMoves, drawFrom, maxMoves } = tally.options;
  const score =
    assessment === undefined
      ? NaN
      : 'centipawns' in assessment
        ? assessment.centipawns
        : Math.sign(assessment.mate) * Infinity;
  const losing = resignScore !== null && score <= -resignScore ? (tally.losing[seat] ?? 0) + 1 : 0;
  const isLevel = drawScore !== null && Math.abs(score) <= drawScore;
  tally.losing[seat] = losing;
  tally.level = isLevel ? (makesProgress ? 0 : tally.level) + 1 : 0;
  tally.plies++;
  if (losing >= (resignMoves ?? USUAL.resignMoves)) return lossBy('resignation', seat);
  const isLate = movesMade >= (drawFrom ?? USUAL.drawFrom);
  if (isLate && tally.level >= 2 * (drawMoves ?? USUAL.drawMoves)) return drawBy('level-scores');
  return maxMoves !== null && tally.plies >= 2 * maxMoves ? drawBy('max-moves') : null;
}
