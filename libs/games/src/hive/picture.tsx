import { Caption, Frame, HALVES, Panel, ROW, SeatName } from '../picture-parts.tsx';
import { boardHeight, seatColour, type PictureProps } from '../picture.ts';
import { describeAction } from './drawing.ts';
import {
  BUGS,
  BUG_NAMES,
  colourOf,
  handOf,
  moverOf,
  parseCell,
  surrounded,
  type Action,
  type Cell,
  type Hand,
  type Piece,
} from './position.ts';
import { rules, type State } from './rules.ts';
import { HEXAGON, RADIUS, Tile } from './tile.tsx';

const [WIDTH, HEIGHT] = [600, 440];
const MAX_SCALE = 1.4;

function centreOf(cell: Cell): [x: number, y: number] {
  const [q, r] = parseCell(cell);
  return [Math.sqrt(3) * RADIUS * (q + r / 2), 1.5 * RADIUS * r];
}

const placeAt = (cell: Cell) => `translate(${centreOf(cell).join(' ')})`;
const nameOf = ([owner, bug]: Piece) => `${colourOf(owner)}'s ${BUG_NAMES[bug]}`;

/** The transform that centres these cells, as large as they fit. */
function framing(cells: readonly Cell[]): string {
  const centres = (cells.length > 0 ? cells : ['0,0']).map(centreOf);
  const extent = (axis: 0 | 1) => {
    const values = centres.map((centre) => centre[axis]);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    return { middle: (least + most) / 2, length: most - least + 3 * RADIUS };
  };
  const [x, y] = [extent(0), extent(1)];
  const scale = Math.min(MAX_SCALE, WIDTH / x.length, HEIGHT / y.length);
  return `scale(${scale}) translate(${-x.middle}px, ${-y.middle}px)`;
}

/** A beetle that has climbed is drawn smaller, above a row of what it covers, lowest first. */
function Stack({ cell, stack }: { cell: Cell; stack: readonly Piece[] }) {
  const covered = stack.length - 1;
  const step = Math.min(22, 44 / covered);
  const placeOf = (level: number) =>
    level === covered
      ? 'translate(0 -8) scale(0.68)'
      : `translate(${step * (level - (covered - 1) / 2)} 14) scale(0.46)`;
  return (
    <g transform={placeAt(cell)}>
      <title>{`${cell}: ${stack.map(nameOf).reverse().join(' on ')}`}</title>
      {covered > 0 && <path d={HEXAGON} fill="var(--line-strong)" />}
      {stack
        .map((piece, level) => (
          <g
            key={level}
            data-piece={piece.join('')}
            transform={covered > 0 ? placeOf(level) : undefined}
          >
            <Tile piece={piece} />
          </g>
        ))
        .reverse()}
    </g>
  );
}

/** It stops short of both centres, to leave the insect clear. */
function Arrow({ from, to, colour }: { from: Cell; to: Cell; colour: string }) {
  const [[x, y], [toX, toY]] = [centreOf(from), centreOf(to)];
  const tip = Math.hypot(toX - x, toY - y) - 0.75 * RADIUS;
  const d = `M6 0H${tip}m-7-6 7 6-7 6`;
  return (
    <g transform={`${placeAt(from)} rotate(${(Math.atan2(toY - y, toX - x) * 180) / Math.PI})`}>
      <path d={d} stroke="var(--surface)" strokeWidth={5} opacity={0.7} />
      <path d={d} stroke={colour} strokeWidth={2.5} />
    </g>
  );
}

function InHand({ seat, hand }: { seat: number; hand: Hand }) {
  return (
    <svg
      role="img"
      aria-label={`In hand: ${BUGS.map((bug) => `${BUG_NAMES[bug]} ${hand[bug]}`).join(', ')}`}
      viewBox="-28 -31 370 62"
      style={{ display: 'block', width: '100%', maxWidth: '19em', marginTop: '0.2em' }}
    >
      {BUGS.map((bug, index) => (
        <g key={bug} transform={`translate(${74 * index})`} opacity={hand[bug] > 0 ? 1 : 0.22}>
          <title>{BUG_NAMES[bug]}</title>
          <Tile piece={[seat, bug]} />
          <text x={27} y={28} fontSize={22} fontWeight={650} fill="var(--text)">
            {hand[bug]}
          </text>
        </g>
      ))}
    </svg>
  );
}

function describe(state: State, move: Action | undefined): string {
  const { position, losers } = state;
  const trapped = surrounded(position).map(colourOf);
  if (trapped.length > 1) return 'Both queens are surrounded';
  if (trapped.length > 0) return `${trapped.join()}'s queen is surrounded`;
  if (losers.length > 0) return `${[...new Set(losers)].map(colourOf).join(' and ')} forfeited`;
  if (state.isRepeated) return 'Drawn by repetition';
  if (position.ply >= state.maxPlies) return `Drawn after ${position.ply} plies`;
  if (!move) return `${colourOf(moverOf(position))} to move`;
  const piece = move[0] === 'move' ? position.board[move[2]]?.at(-1) : undefined;
  return `${colourOf(1 - moverOf(position))}: ${piece ? `${BUG_NAMES[piece[1]]} from ` : ''}${describeAction(move)}`;
}

export function Picture({ state, actions, names }: PictureProps<State, Action>) {
  const { position } = state;
  const move = actions.find((action) => action !== null);
  const from = move?.[0] === 'move' ? move[1] : undefined;
  const to = move?.[2];
  const colour = seatColour(1 - moverOf(position));
  const mover = rules.outcome(state) ? undefined : moverOf(position);
  const stacks = Object.entries(position.board);
  const trapped = surrounded(position);

  return (
    <Frame label="Hive">
      <div style={HALVES}>
        {[0, 1].map((seat) => (
          <Panel key={seat} seat={seat} isLit={seat === mover}>
            <div style={{ ...ROW, justifyContent: 'space-between' }}>
              <SeatName seat={seat} names={names} />
              <span style={{ flex: 'none', color: 'var(--muted)' }}>
                {colourOf(seat)}
                {seat === mover && ' to move'}
              </span>
            </div>
            <InHand seat={seat} hand={handOf(position, seat)} />
          </Panel>
        ))}
      </div>
      <svg
        role="img"
        aria-label={`The hive, of ${stacks.flatMap(([, stack]) => stack).length} pieces`}
        viewBox={`${-WIDTH / 2} ${-HEIGHT / 2} ${WIDTH} ${HEIGHT}`}
        style={{
          display: 'block',
          width: '100%',
          maxHeight: boardHeight('9em'),
          borderRadius: '0.7em',
          background: 'var(--line)',
        }}
      >
        <g
          style={{
            transform: framing([...Object.keys(position.board), ...(from ? [from] : [])]),
            transition: 'transform 0.2s',
          }}
        >
          {stacks.map(([cell, stack]) => (
            <Stack key={cell} cell={cell} stack={stack} />
          ))}
          <g fill="none" strokeLinecap="round" strokeLinejoin="round">
            {from && (
              <path
                d={HEXAGON}
                transform={placeAt(from)}
                stroke={colour}
                strokeWidth={2}
                strokeDasharray="4 5"
              />
            )}
            {to && <path d={HEXAGON} transform={placeAt(to)} stroke={colour} strokeWidth={4} />}
            {from && to && <Arrow from={from} to={to} colour={colour} />}
            {stacks.map(
              ([cell, [bottom]]) =>
                bottom?.[1] === 'Q' &&
                trapped.includes(bottom[0]) && (
                  <path
                    key={cell}
                    d={HEXAGON}
                    transform={placeAt(cell)}
                    stroke="var(--bad)"
                    strokeWidth={5}
                  />
                ),
            )}
          </g>
        </g>
      </svg>
      <Caption>{describe(state, move)}</Caption>
    </Frame>
  );
}
