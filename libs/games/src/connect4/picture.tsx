import { boardHeight, seatColour, type PictureProps } from '../picture.ts';
import { DIRECTIONS, LINE_LENGTH, type Column, type State } from './rules.ts';

const RADIUS = 0.39;
const MARGIN = 0.15;

/** The discs of every winning line through this one. */
function lineThrough({ columns }: State, x: number, y: number): [number, number][] {
  const run = (dx: number, dy: number) => {
    const cells: [number, number][] = [];
    for (let [a, b] = [x + dx, y + dy]; columns[a]?.[b] === columns[x]?.[y]; a += dx, b += dy)
      cells.push([a, b]);
    return cells;
  };
  return DIRECTIONS.flatMap(([dx, dy]) => {
    const line: [number, number][] = [[x, y], ...run(dx, dy), ...run(-dx, -dy)];
    return line.length >= LINE_LENGTH ? line : [];
  });
}

export function Picture({ state, previous, names }: PictureProps<State, Column>) {
  const { columns, height, lastMove, discs } = state;
  const width = columns.length;
  const centre = (x: number, y: number) => ({ cx: x + 0.5, cy: height - y - 0.5 });
  const x = (lastMove ?? 0) - 1;
  const y = (columns[x]?.length ?? 0) - 1;
  const line = lastMove === null ? [] : lineThrough(state, x, y);
  const isFaded = (column: number, row: number) =>
    line.length > 0 && !line.some((cell) => cell[0] === column && cell[1] === row);
  const ending = line.length > 0 ? `; ${names[columns[x]?.[y] ?? 0] ?? ''} has four in a line` : '';

  return (
    <svg
      role="img"
      aria-label={`A rack of ${width} columns, ${discs} of whose places are filled${ending}`}
      viewBox={`${-MARGIN} ${-MARGIN} ${width + 2 * MARGIN} ${height + 0.7}`}
      style={{ display: 'block', width: '100%', maxHeight: boardHeight() }}
    >
      <rect
        x={-MARGIN}
        y={-MARGIN}
        width={width + 2 * MARGIN}
        height={height + 2 * MARGIN}
        rx={0.3}
        fill="var(--line)"
      />
      {columns.map((owners, column) => (
        <g key={column}>
          {Array.from({ length: height }, (_, row) => {
            const [owner, at] = [owners[row], centre(column, row)];
            return (
              <g key={row}>
                <circle {...at} r={RADIUS} fill="var(--surface)" />
                {owner !== undefined && (
                  <g opacity={isFaded(column, row) ? 0.45 : 1}>
                    <circle {...at} r={RADIUS} fill={seatColour(owner)} />
                    <circle {...at} r={0.28} fill="#000" opacity={0.1} />
                  </g>
                )}
              </g>
            );
          })}
          <text
            x={column + 0.5}
            y={height + 0.5}
            fontSize={0.26}
            textAnchor="middle"
            fill={column === x ? 'var(--text)' : 'var(--muted)'}
            fontWeight={column === x ? 700 : 400}
          >
            {column + 1}
          </text>
        </g>
      ))}
      {previous && previous.discs < discs && (
        <circle {...centre(x, y)} r={0.44} fill="none" stroke="var(--text)" strokeWidth={0.045} />
      )}
      {line.length > 0 && (
        <polyline
          points={line.map((cell) => Object.values(centre(...cell)).join()).join(' ')}
          fill="none"
          stroke="var(--surface)"
          strokeWidth={0.12}
          strokeLinecap="round"
        />
      )}
    </svg>
  );
}
