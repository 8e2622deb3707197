import { winnerOf, type Ending } from '../engines/ending.ts';
import { describeAssessment } from '../engines/search-output.ts';
import { otherSide, pieceOn, signOf, type Side } from './board.ts';
import { SIDES, letterOf, makeFen } from './fen.ts';
import type { Reason, State } from './rules.ts';

/** They go on from "White wins" or "Draw". */
const REASONS: Record<Reason, string> = {
  checkmate: 'by checkmate',
  stalemate: 'by stalemate',
  repetition: 'by threefold repetition',
  'fifty-moves': 'by the fifty-move rule',
  material: 'by insufficient material',
  resignation: 'by adjudication',
  'level-scores': 'by adjudication',
  'max-moves': 'at the limit on moves',
  timeout: 'on time',
  illegal: 'by an illegal move',
  crash: 'by a crash',
  memory: 'by a lack of memory',
};

export function describeEnding(ending: Ending<Reason>): string {
  const winner = winnerOf(ending);
  return `${winner === undefined ? 'Draw' : `${SIDES[winner as Side]} wins`} ${REASONS[ending.reason]}`;
}

/** Who made the move that has this place among the assessments. */
export const moverAt = ({ assessments, position: { turn } }: State, ply: number): Side =>
  (assessments.length - ply) % 2 === 0 ? turn : otherSide(turn);

/** What a side thought when it last moved, as in "+0.35 for White at depth 12". */
export function describeView(state: State, side: Side): string | undefined {
  const assessment = state.assessments.at(side === state.position.turn ? -2 : -1);
  if (!assessment) return undefined;
  const depth = assessment.depth === undefined ? '' : ` at depth ${assessment.depth}`;
  return `${describeAssessment(assessment, signOf(side))} for White${depth}`;
}

/** White is A, and has the capitals. */
export function drawText(state: State): string[] {
  const { position, chess960, ending } = state;
  const ranks = [7, 6, 5, 4, 3, 2, 1, 0].map((rank) => {
    const pieces = Array.from({ length: 8 }, (_, file) => pieceOn(position, 16 * rank + file));
    return `${rank + 1}  ${pieces.map((piece) => (piece ? letterOf(piece) : '.')).join(' ')}`;
  });
  const views = ([0, 1] as const).flatMap((side) => {
    const view = describeView(state, side);
    return view === undefined ? [] : `${SIDES[side]} saw ${view}`;
  });
  return [
    ...ranks,
    '   a b c d e f g h',
    makeFen(position, chess960),
    ...views,
    ...(ending ? [describeEnding(ending)] : []),
  ];
}
