import type { Assessment } from '@ludus/match';
import { Caption, Frame, HALVES, MUTED, Panel, SeatName } from '../picture-parts.tsx';
import { boardHeight, seatColour, type PictureProps } from '../picture.ts';
import { SQUARES, fileOf, isInCheck, pieceOn, rankOf, signOf, type Side } from './board.ts';
import { describeEnding, describeView, moverAt } from './drawing.ts';
import { SIDES, makeFen, playUci } from './fen.ts';
import { Man } from './men.tsx';
import type { State } from './rules.ts';
import { makeSan } from './san.ts';

const COLOURS = { light: '#eedcbd', dark: '#b48a63', moved: '#f3d234', check: '#e03b3b' };
const BOTH: readonly Side[] = [0, 1];
/** A lead of so many centipawns is drawn three quarters of the way to the edge. */
const CHART_SCALE = 400;
const LEAST_CHART_PLIES = 60;

function Board({ state, previous }: Pick<PictureProps<State, string>, 'state' | 'previous'>) {
  const { position, chess960 } = state;
  const checked = isInCheck(position) && position.kings[position.turn];
  return (
    <svg
      role="img"
      aria-label={`A chess board: ${makeFen(position, chess960)}`}
      viewBox="0 0 800 800"
      style={{ display: 'block', width: '100%', maxHeight: boardHeight('12em') }}
    >
      {SQUARES.map((square) => {
        const [file, rank, piece] = [fileOf(square), rankOf(square), pieceOn(position, square)];
        const [ground, ink] =
          (file + rank) % 2 === 0 ? [COLOURS.dark, COLOURS.light] : [COLOURS.light, COLOURS.dark];
        const hasChanged = previous && pieceOn(previous.position, square) !== piece;
        return (
          <g key={square} transform={`translate(${100 * file} ${700 - 100 * rank})`}>
            <rect width={100.5} height={100.5} fill={ground} />
            {hasChanged && <rect width={100} height={100} fill={COLOURS.moved} opacity={0.5} />}
            {square === checked && (
              <circle cx={50} cy={50} r={48} fill={COLOURS.check} opacity={0.7} />
            )}
            <g fill={ink} fontSize={18} fontWeight={700}>
              {file === 0 && (
                <text x={4} y={19}>
                  {rank + 1}
                </text>
              )}
              {rank === 0 && (
                <text x={85} y={95}>
                  {'abcdefgh'[file]}
                </text>
              )}
            </g>
            {piece !== 0 && <Man piece={piece} />}
          </g>
        );
      })}
    </svg>
  );
}

/** From -1 to 1, for the engine itself. */
const leadOf = (assessment: Assessment) =>
  'mate' in assessment
    ? assessment.mate > 0
      ? 1
      : -1
    : Math.tanh(assessment.centipawns / CHART_SCALE);

/** Each engine's scores so far. Above the line, White is ahead. */
function ScoreChart({ state }: { state: State }) {
  const { assessments } = state;
  const width = Math.max(LEAST_CHART_PLIES, assessments.length);
  const pointsOf = (side: Side) =>
    assessments.flatMap((assessment, ply) =>
      assessment && moverAt(state, ply) === side
        ? `${ply + 1},${(-signOf(side) * leadOf(assessment)).toFixed(3)}`
        : [],
    );
  return (
    <svg
      role="img"
      aria-label="Each engine's scores so far, with White's lead upwards"
      viewBox={`0 -1.1 ${width + 1} 2.2`}
      preserveAspectRatio="none"
      style={{ width: '100%', height: '4em', background: 'var(--sunken)', borderRadius: '0.5em' }}
    >
      <path d={`M0 0H${width + 1}`} stroke="var(--line-strong)" vectorEffect="non-scaling-stroke" />
      {BOTH.map((side) => (
        <polyline
          key={side}
          points={pointsOf(side).join(' ')}
          fill="none"
          stroke={seatColour(side)}
          strokeWidth={2}
          strokeLinejoin="round"
          vectorEffect="non-scaling-stroke"
        />
      ))}
    </svg>
  );
}

function describeLastMove(state: State, previous: State | undefined): string | undefined {
  if (!previous || previous.moves.length === state.moves.length) return undefined;
  const { position, chess960 } = previous;
  const played = playUci(position, state.moves.at(-1) ?? '', chess960);
  return (
    played && `${position.fullmove}${position.turn === 0 ? '.' : '…'} ${makeSan(position, played)}`
  );
}

export function Picture({ state, previous, names }: PictureProps<State, string>) {
  const { position, ending } = state;
  const news = [
    describeLastMove(state, previous),
    ending ? describeEnding(ending) : `${SIDES[position.turn]} to move`,
  ];
  return (
    <Frame label="A game of chess">
      <div style={HALVES}>
        {BOTH.map((side) => {
          const view = describeView(state, side);
          return (
            <Panel key={side} seat={side} isLit={!ending && position.turn === side}>
              <SeatName seat={side} names={names} />
              <div style={MUTED} title="Its score at its last move, in pawns">
                {SIDES[side]}
                {view && ` · sees ${view}`}
              </div>
            </Panel>
          );
        })}
      </div>
      <Board state={state} previous={previous} />
      <ScoreChart state={state} />
      <Caption>{news.filter(Boolean).join(' · ')}</Caption>
    </Frame>
  );
}
