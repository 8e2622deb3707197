import type { CSSProperties } from 'react';
import { Caption, Frame, ONE_LINE, Panel, ROW, SeatName } from '../picture-parts.tsx';
import { seatColour, type PictureProps } from '../picture.ts';
import type { Action } from './actions.ts';
import { CardFace } from './card-face.tsx';
import { categoryOf, handValue } from './hand-value.ts';
import { potsInPlay } from './scene.ts';
import type { Award, Player, State } from './table.ts';

const STREETS = ['before the flop', '', '', 'the flop', 'the turn', 'the river'];
/** About as many letters of a name fit on a line of its place. */
const NAME_LETTERS = 12;
const CENTRED: CSSProperties = { ...ROW, justifyContent: 'center', gap: '0.3em' };
const FELT: CSSProperties = {
  position: 'absolute',
  inset: '3em 0',
  borderRadius: '12em',
  border: '0.7em solid #4a3426',
  background: 'radial-gradient(#217a55, #14523a)',
  boxShadow: 'inset 0 0 1.5em #0007',
};
const DISC: CSSProperties = { flex: 'none', borderRadius: '50%', boxSizing: 'border-box' };
const BUTTON: CSSProperties = {
  ...DISC,
  width: '1.4em',
  textAlign: 'center',
  fontWeight: 750,
  color: '#1a1f2b',
  background: '#ffd968',
};

const awardsOf = ({ actor, lastHand }: State): readonly Award[] =>
  actor === null ? (lastHand?.awards ?? []) : [];

function statusOf(hand: State, player: Player): string {
  if (player.forfeited) return 'forfeited';
  if (player.eliminated && player.eliminated.hand < hand.hand) return 'out';
  if (player.folded) return 'folded';
  if (hand.actor === null) {
    const isShowdown = awardsOf(hand).some(({ category }) => category !== null);
    return isShowdown ? categoryOf(handValue([...player.cards, ...hand.board])) : '';
  }
  if (player.stack === 0) return 'all-in';
  return player.seat === hand.actor ? 'to act' : '';
}

interface PlaceProps {
  hand: State;
  player: Player;
  action: Action | null | undefined;
  names: readonly string[];
  isFar: boolean;
  /** From 0 in the middle of its row to 1 at the table's end, where the rail curves in. */
  outwards: number;
}

function Place({ hand, player, action, names, isFar, outwards }: PlaceProps) {
  const { seat, cards, stack, paid, folded } = player;
  const status = statusOf(hand, player);
  const isWinner = awardsOf(hand).some(({ winners }) => winners.includes(seat));
  const isDealtIn = (player.eliminated?.hand ?? hand.hand) === hand.hand;
  const isLoud = status === 'all-in' || status === 'forfeited';
  const words = status || action;
  return (
    <div
      style={{
        display: 'flex',
        flexDirection: isFar ? 'column' : 'column-reverse',
        gap: '0.35em',
        flex: '0 1 8.6em',
        minWidth: 0,
        transform: `translateY(${(isFar ? 3 : -3) * outwards ** 2}em)`,
      }}
    >
      <Panel
        seat={seat}
        isLit={isWinner || seat === hand.actor}
        style={{
          padding: '0.3em 0.2em',
          textAlign: 'center',
          ...(!isDealtIn && { background: 'var(--sunken)' }),
        }}
      >
        <SeatName seat={seat} names={names} />
        <div style={{ ...CENTRED, gap: '0.15em', height: '3.4em', opacity: folded ? 0.3 : 1 }}>
          {isDealtIn && cards.map((card) => <CardFace key={card} card={card} width="2.3em" />)}
        </div>
        <div style={{ ...CENTRED, fontWeight: 650 }}>
          {seat === hand.button && (
            <span style={BUTTON} title="The button">
              D
            </span>
          )}
          <span style={ONE_LINE} title="Stack">
            {stack.toLocaleString('en')}
          </span>
        </div>
        <div
          title={words ?? undefined}
          style={{
            ...ONE_LINE,
            fontSize: '0.9em',
            fontWeight: isLoud ? 700 : 400,
            color: isLoud ? 'var(--bad)' : 'var(--muted)',
          }}
        >
          {words}
        </div>
      </Panel>
      <div style={{ ...CENTRED, height: '1.5em', color: '#fff', fontWeight: 650 }}>
        {paid > 0 && (
          <span style={CENTRED} title="Paid in this hand, and counted in the pot">
            <span
              style={{
                ...DISC,
                width: '1.1em',
                height: '1.1em',
                border: '0.2em dashed #fff',
                background: seatColour(seat),
              }}
            />
            {paid.toLocaleString('en')}
          </span>
        )}
        {isWinner && <span style={{ color: '#ffd968' }}>wins</span>}
      </div>
    </div>
  );
}

function Middle({ hand, names }: { hand: State; names: readonly string[] }) {
  const awards = awardsOf(hand);
  const pots = hand.actor === null ? awards.map(({ chips }) => chips) : potsInPlay(hand);
  const [main = 0, ...sides] = pots;
  const results = awards.map(
    ({ winners, chips }) =>
      `${chips.toLocaleString('en')} to ${winners.map((seat) => `\u2068${names[seat] ?? ''}\u2069`).join(' and ')}`,
  );
  const sidePots = sides.map((chips) => chips.toLocaleString('en')).join(' + ');
  const detail = results.join(' · ');
  return (
    <div
      style={{ position: 'relative', padding: '2.6em 1.5em', textAlign: 'center', color: '#fff' }}
    >
      <div style={{ ...ONE_LINE, fontWeight: 650 }} data-pots={pots.join()}>
        {`${sides.length > 0 ? 'Main pot' : 'Pot'} ${main.toLocaleString('en')}`}
        {sides.length > 0 && ` · side ${sides.length > 1 ? 'pots' : 'pot'} ${sidePots}`}
      </div>
      <div style={{ ...CENTRED, margin: '0.3em 0' }}>
        {Array.from({ length: 5 }, (_, index) => (
          <CardFace key={index} card={hand.board[index]} width="3.1em" />
        ))}
      </div>
      <div style={{ ...ONE_LINE, color: detail ? '#ffd968' : '#fffb' }} title={detail}>
        {detail || "Bets are this hand's totals"}
      </div>
    </div>
  );
}

export function Picture({ state: hand, actions, names }: PictureProps<State, Action>) {
  const { players, blinds } = hand;
  const nearSeats = Math.ceil(players.length / 2);
  const ending = awardsOf(hand).some(({ category }) => category)
    ? 'the showdown'
    : 'won uncontested';
  const stage = hand.actor === null ? ending : STREETS[hand.board.length];
  const nameLines = Math.ceil(Math.max(...names.map(({ length }) => length)) / NAME_LETTERS);

  const row = (seated: readonly Player[], isFar: boolean) => (
    <div
      style={{
        position: 'relative',
        display: 'flex',
        // So that the seats go round clockwise.
        flexDirection: isFar ? 'row' : 'row-reverse',
        justifyContent: 'space-evenly',
        gap: '0.3em',
      }}
    >
      {seated.map((player, index) => (
        <Place
          key={player.seat}
          {...{ hand, player, names, isFar }}
          action={actions[player.seat]}
          outwards={Math.abs(2 * index + 1 - seated.length) / seated.length}
        />
      ))}
    </div>
  );

  return (
    <Frame label={`A poker table of ${players.length} seats`} heightEm={33 + 3 * nameLines}>
      <div style={{ position: 'relative' }}>
        <div style={FELT} />
        {row(players.slice(nearSeats), true)}
        <Middle hand={hand} names={names} />
        {row(players.slice(0, nearSeats), false)}
      </div>
      <Caption>{`Hand ${hand.hand} of up to ${hand.maxHands} · blinds ${blinds.small}/${blinds.big} · ${stage ?? ''}`}</Caption>
    </Frame>
  );
}
