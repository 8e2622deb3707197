import { boardHeight, seatColour, type PictureProps } from '../picture.ts';
import { cellsUnder, wrapped } from './board.ts';
import { letterOf } from './dialects.ts';
import { describeStatus } from './drawing.ts';
import type { Cell } from './maps.ts';
import { isOver, type Action, type State } from './rules.ts';

type Props = PictureProps<State, Action>;

const WALLS = /[^.OX]+/g;
/** On a larger board, lines between the cells would hide them. */
const MOST_RULED = 60;

/** One path with a box for each run in a row, so that the largest board is still a few elements. */
function pathOfRuns(rows: readonly string[], runs: RegExp): string {
  let path = '';
  for (const [row, line] of rows.entries()) {
    for (const { index, 0: run } of line.matchAll(runs))
      path += `M${index} ${row}h${run.length}v1h-${run.length}z`;
  }
  return path;
}

const pathOfCells = (cells: readonly Cell[]) =>
  cells.map(([row, column]) => `M${column} ${row}h1v1h-1z`).join('');

function Territory({ state: { board }, previous, actions }: Props) {
  const { width, height, rows } = board;
  const action = previous && actions[previous.mover];
  const placed = action && action !== 'stuck' ? cellsUnder(previous.piece, action) : [];
  const ruled = Math.max(width, height) <= MOST_RULED;
  return (
    <svg
      role="img"
      aria-label={`A board of ${height} rows and ${width} columns`}
      viewBox={`0 0 ${width} ${height}`}
      style={{ display: 'block', width: '100%', maxHeight: boardHeight('80px') }}
    >
      <g shapeRendering="crispEdges">
        <rect width={width} height={height} fill="var(--sunken)" />
        <path d={pathOfRuns(rows, WALLS)} fill="var(--muted)" />
        {[0, 1].map((seat) => (
          <path
            key={seat}
            d={pathOfRuns(rows, new RegExp(`${letterOf(seat)}+`, 'g'))}
            fill={`color-mix(in srgb, ${seatColour(seat)} 68%, var(--surface))`}
          />
        ))}
        <path
          d={pathOfCells(placed.map((cell) => wrapped(board, cell)))}
          fill={`color-mix(in srgb, ${seatColour(previous?.mover ?? 0)} 55%, var(--text))`}
        />
      </g>
      {ruled && (
        <path
          d={[
            ...rows.map((_, row) => `M0 ${row}h${width}`),
            ...Array.from({ length: width }, (_, column) => `M${column} 0v${height}`),
          ].join('')}
          stroke="var(--surface)"
          strokeWidth={0.07}
        />
      )}
    </svg>
  );
}

function NextPiece({ state }: Props) {
  const { piece, mover } = state;
  const side = Math.max(piece.width, piece.height, 4);
  return (
    <figure style={{ textAlign: 'center', visibility: isOver(state) ? 'hidden' : undefined }}>
      <svg
        role="img"
        aria-label={`A piece of ${piece.cells.length} cells`}
        viewBox={`${(piece.width - side) / 2} ${(piece.height - side) / 2} ${side} ${side}`}
        width={48}
        height={48}
        shapeRendering="crispEdges"
        style={{ display: 'block', margin: 'auto' }}
      >
        <rect width={piece.width} height={piece.height} fill="var(--line)" />
        <path d={pathOfCells(piece.cells)} fill={seatColour(mover)} />
      </svg>
      <figcaption style={{ color: 'var(--muted)', fontSize: 12 }}>next</figcaption>
    </figure>
  );
}

function Tally({ state: { players, scoring, dialect }, seat }: { state: State; seat: number }) {
  const player = players[seat];
  const other = scoring === 'pieces' ? 'cells' : 'pieces';
  return (
    <div style={{ textAlign: seat === 0 ? 'right' : 'left', fontVariantNumeric: 'tabular-nums' }}>
      <div style={{ color: seatColour(seat), fontWeight: 650 }}>
        {letterOf(seat, dialect)} · {scoring} {player?.[scoring]}
      </div>
      <div style={{ color: 'var(--muted)', fontSize: 13 }}>
        {other} {player?.[other]}
        {player && player.status !== 'in' && ` · ${describeStatus(player)}`}
      </div>
    </div>
  );
}

export function Picture(props: Props) {
  return (
    <div style={{ display: 'grid', gap: 12 }}>
      <Territory {...props} />
      <div
        style={{
          display: 'grid',
          gridTemplateColumns: '1fr auto 1fr',
          alignItems: 'center',
          gap: 20,
        }}
      >
        <Tally state={props.state} seat={0} />
        <NextPiece {...props} />
        <Tally state={props.state} seat={1} />
      </div>
    </div>
  );
}
