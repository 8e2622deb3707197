import {
  Caption,
  Frame,
  HALVES,
  MUTED,
  ONE_LINE,
  Panel,
  ROW,
  SeatName,
  tint,
} from '../picture-parts.tsx';
import { boardHeight, seatColour, type PictureProps } from '../picture.ts';
import { GROUPS, INDEX_OF, SIDE, TEAMS, winningPath, type Tile } from './board.ts';
import { GOALS } from './drawing.ts';
import { GOLD, groupOnOffer, roundsWon, type Action, type Bid, type State } from './rules.ts';

const CELL = 60;
const SIZE = SIDE * CELL;
/** Along the way that the owner must go, so that colour is not the only sign. */
const ARROW = 'M-13 0H13M-7-6-13 0-7 6M7-6 13 0 7 6';

const centreOf = ({ x, y }: Tile) => `${(x + 0.5) * CELL} ${SIZE - (y + 0.5) * CELL}`;
const amountOf = ({ gold }: Bid) => ((gold ?? 0) > 999 ? '999+' : String(gold));
const isValid = (bid: Bid) => !bid.invalidBid && !bid.invalidTile;

function describeBid(bid: Bid, rival: Bid | undefined): string {
  if (bid.gold === null) return 'Passed';
  if (bid.won) return `Bought ${bid.tile ?? ''} for ${bid.gold}`;
  if (isValid(bid))
    return `Bid ${bid.gold} for ${bid.tile ?? ''}: ${bid.gold === rival?.gold ? 'lost the tie' : 'outbid'}`;
  if (bid.invalidTile) return `Bid ${amountOf(bid)}: tile not on offer`;
  return `Bid ${amountOf(bid)}: ${bid.gold < 1 ? 'too little' : 'more than it has'}`;
}

function Square({ tile, isOffered, path }: { tile: Tile; isOffered: boolean; path: Tile[] }) {
  const seat = tile.owner && TEAMS.indexOf(tile.owner);
  const free = isOffered ? tint('var(--good)', 16) : 'var(--sunken)';
  const isOnPath = path.includes(tile);
  return (
    <g
      transform={`translate(${centreOf(tile)})`}
      opacity={path.length > 0 && !isOnPath ? 0.45 : 1}
      data-owner={tile.owner ?? undefined}
    >
      <rect
        x={-27}
        y={-27}
        width={54}
        height={54}
        rx={9}
        fill={seat === null ? free : seatColour(seat)}
        stroke={seat === null && isOffered ? 'var(--good)' : 'none'}
        strokeWidth={2}
      />
      {seat === null ? (
        <text
          y={6}
          fontSize={17}
          fontWeight={isOffered ? 750 : 400}
          fill={isOffered ? 'var(--good)' : 'var(--muted)'}
        >
          {tile.group}
        </text>
      ) : (
        !isOnPath && (
          <path
            d={ARROW}
            transform={`rotate(${90 * seat})`}
            fill="none"
            stroke="var(--surface)"
            strokeWidth={3}
          />
        )
      )}
    </g>
  );
}

/** Each seat has its own corner, since both may bid for one tile. */
function Coin({ bid, seat, tile }: { bid: Bid; seat: number; tile: Tile }) {
  const offset = seat === 0 ? -18 : 18;
  return (
    <g transform={`translate(${centreOf(tile)}) translate(${offset} ${offset})`}>
      <circle
        r={15}
        fill={bid.won ? '#f6c945' : 'var(--surface)'}
        stroke={seatColour(seat)}
        strokeWidth={3}
      />
      <text
        y={4.5}
        fontSize={(bid.gold ?? 0) > 99 ? 11 : 13}
        fontWeight={700}
        fill={bid.won ? '#1a1f2b' : 'var(--text)'}
        textDecoration={isValid(bid) ? undefined : 'line-through'}
      >
        {amountOf(bid)}
      </text>
    </g>
  );
}

function Edges() {
  return (
    <g strokeWidth={6} fontSize={12} fill="var(--muted)">
      <path d={`M-7 6V${SIZE - 6}M${SIZE + 7} 6V${SIZE - 6}`} stroke={seatColour(0)} />
      <path d={`M6 -7H${SIZE - 6}M6 ${SIZE + 7}H${SIZE - 6}`} stroke={seatColour(1)} />
      {Array.from({ length: SIDE }, (_, index) => (
        <g key={index}>
          <text x={(index + 0.5) * CELL} y={SIZE + 26}>
            {index}
          </text>
          <text x={-21} y={SIZE - (index + 0.5) * CELL + 4}>
            {index}
          </text>
        </g>
      ))}
    </g>
  );
}

export function Picture({ state, actions, names }: PictureProps<State, Action>) {
  const { round } = state;
  const { tiles, turns, gold } = round;
  const bids = actions.some((action) => action !== null) ? turns.at(-1)?.bids : undefined;
  const group = bids ? GROUPS.charAt((turns.length - 1) % GROUPS.length) : groupOnOffer(round);
  const winner = state.winners[round.number];
  const path = TEAMS.flatMap((team) => winningPath(tiles, team));

  let news = bids
    ? `group ${group} was on offer, ${groupOnOffer(round)} is next`
    : `group ${group} is on offer`;
  if (winner === null) news = 'drawn';
  else if (winner !== undefined) news = `the ${TEAMS[winner] ?? ''} have joined their edges`;
  const caption = `Round ${round.number + 1}: ${news}`;

  return (
    <Frame label="Criss-Cross">
      <div style={HALVES}>
        {TEAMS.map((team, seat) => {
          const bid = bids?.[seat];
          return (
            <Panel key={team} seat={seat} isLit={bid?.won ?? false}>
              <div style={{ ...ROW, justifyContent: 'space-between' }}>
                <SeatName seat={seat} names={names} />
                <span style={{ flex: 'none' }}>
                  <span style={{ color: 'var(--muted)' }}>rounds</span>{' '}
                  <b>{roundsWon(state, seat)}</b>
                </span>
              </div>
              <div style={MUTED}>{`${team}, ${GOALS[team]}`}</div>
              <div style={ROW}>
                <div style={{ flex: 1, borderRadius: 4, background: 'var(--line)' }}>
                  <div
                    style={{
                      width: `${(100 * (gold[seat] ?? 0)) / GOLD}%`,
                      height: 7,
                      borderRadius: 4,
                      background: '#e3b023',
                    }}
                  />
                </div>
                <span style={{ width: '4.4em', textAlign: 'right', whiteSpace: 'nowrap' }}>
                  {gold[seat]} gold
                </span>
              </div>
              <div style={{ ...ONE_LINE, fontWeight: bid?.won ? 650 : 400 }}>
                {state.switchedOff[seat] ? 'Switched off' : bid && describeBid(bid, bids[1 - seat])}
              </div>
            </Panel>
          );
        })}
      </div>
      <svg
        role="img"
        aria-label={`The board. ${TEAMS.map((team) => `Tiles of the ${team}: ${tiles.filter(({ owner }) => owner === team).length}`).join('. ')}`}
        viewBox={`-30 -12 ${SIZE + 60} ${SIZE + 42}`}
        textAnchor="middle"
        strokeLinecap="round"
        strokeLinejoin="round"
        style={{ display: 'block', width: '100%', maxHeight: boardHeight('9.7em') }}
      >
        <Edges />
        {tiles.map((tile) => (
          <Square
            key={tile.id}
            tile={tile}
            path={path}
            isOffered={winner === undefined && tile.group === group}
          />
        ))}
        {path.length > 0 && (
          <g data-path={path.length} fill="var(--text)">
            <path
              d={`M${path.map(centreOf).join('L')}`}
              fill="none"
              stroke="var(--text)"
              strokeWidth={5}
            />
            {path.map((tile) => (
              <circle key={tile.id} r={7} transform={`translate(${centreOf(tile)})`} />
            ))}
          </g>
        )}
        {bids?.map((bid, seat) => {
          const tile = tiles[INDEX_OF.get(bid.tile) ?? -1];
          return tile && <Coin key={seat} bid={bid} seat={seat} tile={tile} />;
        })}
      </svg>
      <Caption>{caption}</Caption>
    </Frame>
  );
}
