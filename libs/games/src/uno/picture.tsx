import { Frame, MUTED, ONE_LINE, Panel, ROW, SeatName } from '../picture-parts.tsx';
import type { PictureProps } from '../picture.ts';
import { CardBack, CardFace, ColourMark } from './card-face.tsx';
import { pointsIn, type Card } from './cards.ts';
import { COLOUR_NAMES, describeCard, inHandOrder } from './drawing.ts';
import { rules, type Action, type State } from './rules.ts';

const countOf = (cards: number) => `${cards} ${cards === 1 ? 'card' : 'cards'}`;

function describe(action: Action): string {
  if (action === 'draw') return 'drew a card';
  return action === 'keep' ? 'kept the card it drew' : `played ${describeCard(action)}`;
}

/** Cards overlap as far as they must to stay in one row. Those from `firstNew` on stand out of it. */
function Hand({
  cards,
  firstNew,
  width,
}: {
  cards: readonly Card[];
  firstNew: number;
  width: number;
}) {
  const sorted = [...cards.entries()].sort(([, one], [, other]) => inHandOrder(one, other));
  return (
    <div
      style={{
        display: 'flex',
        alignItems: 'end',
        flex: 1,
        minWidth: 0,
        height: `${1.45 * width + 0.4}em`,
      }}
    >
      {sorted.map(([index, card], place) => (
        <div
          key={index}
          style={{
            flex: `0 ${place === cards.length - 1 ? 0 : 1} ${width + 0.1}em`,
            minWidth: 0,
            position: 'relative',
            bottom: index >= firstNew ? '0.5em' : 0,
          }}
        >
          <CardFace card={card} width={`${width}em`} />
        </div>
      ))}
    </div>
  );
}

function Piles({ state, actions, names }: PictureProps<State, Action>) {
  const { top, drawPile, direction } = state;
  const seat = actions.findIndex((action) => action !== null);
  const action = actions[seat];
  return (
    <div
      style={{
        ...ROW,
        justifyContent: 'center',
        gap: '1em',
        padding: '0.7em',
        borderRadius: '0.7em',
        background: 'var(--sunken)',
      }}
    >
      <div style={{ opacity: drawPile.length > 0 ? 1 : 0.2 }}>
        <CardBack width="4.2em" />
      </div>
      <CardFace card={top} width="4.2em" />
      <div style={{ flex: '0 1 19em', minWidth: 0 }}>
        <div style={{ ...ROW, gap: '0.3em', fontSize: '1.15em', fontWeight: 650 }}>
          <ColourMark colour={top.colour} />
          {`The colour is ${COLOUR_NAMES[top.colour]}`}
        </div>
        <div style={{ ...ROW, gap: '0.3em', height: '1.4em' }}>
          {action && <SeatName seat={seat} names={names} isOneLine />}
          <span style={{ ...ONE_LINE, flex: 'none' }}>{action && describe(action)}</span>
        </div>
        <div style={MUTED}>{direction === 1 ? '↓ Play goes down' : '↑ Play goes up'}</div>
        <div style={MUTED}>{countOf(drawPile.length)} to draw</div>
      </div>
    </div>
  );
}

export function Picture(props: PictureProps<State, Action>) {
  const { state, previous, names } = props;
  const { players, direction } = state;
  const outcome = rules.outcome(state);
  const cardWidth = players.length > 6 ? 1.7 : players.length > 3 ? 2.5 : 3.4;
  const heightEm = 8.5 + players.length * (1.45 * cardWidth + 1.2);
  return (
    <Frame label={`Uno for ${players.length}`} heightEm={heightEm}>
      <Piles {...props} />
      <div style={{ display: 'grid', gap: '0.3em' }}>
        {players.map(({ hand, forfeited }, seat) => {
          const isMover = !outcome && seat === state.mover;
          const isFirst = !forfeited && outcome?.[seat]?.rank === 1;
          const points = pointsIn(hand);
          return (
            <Panel
              key={seat}
              seat={seat}
              isLit={isMover || isFirst}
              style={{ ...ROW, padding: '0.15em 0.5em' }}
            >
              <span
                style={{ flex: '0 0 0.9em' }}
                role={isMover ? 'img' : undefined}
                aria-label={isMover ? 'To play' : undefined}
              >
                {isMover && '►'}
                {!outcome && !isMover && (
                  <span aria-hidden style={{ color: 'var(--line-strong)' }}>
                    {direction === 1 ? '↓' : '↑'}
                  </span>
                )}
              </span>
              <div style={{ flex: '0 0 max(8.2em, 26%)', minWidth: 0 }}>
                <SeatName seat={seat} names={names} />
                <div style={{ ...MUTED, fontSize: '0.88em' }}>
                  {forfeited
                    ? 'forfeited'
                    : `${countOf(hand.length)}, ${points} ${points === 1 ? 'pt' : 'pts'}`}
                </div>
              </div>
              <Hand
                cards={hand}
                firstNew={previous?.players[seat]?.hand.length ?? hand.length}
                width={cardWidth}
              />
              {isFirst && <b style={{ color: 'var(--good)' }}>First</b>}
            </Panel>
          );
        })}
      </div>
    </Frame>
  );
}
