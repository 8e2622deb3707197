import type { Seat } from '@ludus/match';
import { cardName, type Card } from './cards.ts';
import { isSeated, type Award, type Player, type State } from './table.ts';
import { potOf } from './view.ts';

const letterOf = (seat: Seat) => 'ABCDEFGHI'.charAt(seat);
const namesOf = (cards: readonly Card[]) => cards.map(cardName).join(' ');

function describeAward({ chips, winners, category }: Award): string {
  const who = `${winners.map(letterOf).join(', ')} ${winners.length > 1 ? 'split' : 'won'}`;
  return `${who} ${chips} ${category ? `with ${category}` : 'uncontested'}`;
}

function statusOf(state: State, player: Player): string {
  if (player.forfeited) return 'forfeited';
  if (player.eliminated) return `out in hand ${player.eliminated.hand}`;
  if (player.folded) return 'folded';
  if (player.stack === 0) return 'all-in';
  if (player.seat !== state.actor) return '';
  return player.paid < state.price ? `to act, ${state.price - player.paid} to call` : 'to act';
}

function playerRow(state: State, player: Player): string {
  const dealtIn = isSeated(player) || player.eliminated?.hand === state.hand;
  return [
    `${letterOf(player.seat)} ${player.seat === state.button ? 'button' : ''}`.padEnd(8),
    (dealtIn ? namesOf(player.cards) : '').padEnd(5),
    String(player.stack).padStart(6),
    String(player.paid || '').padStart(6),
    statusOf(state, player),
  ]
    .join('  ')
    .trimEnd();
}

/** The hand in play with all cards face up, and how the last one ended. */
export function drawText(state: State): string[] {
  const { players, board, lastHand } = state;
  const stage = state.actor === null ? 'over' : `pot ${potOf(state)}`;
  const lines = [
    `hand ${state.hand} of ${state.maxHands}, ${stage}, board ${namesOf(board) || '-'}`,
    '          cards   stack    paid',
    ...players.map((player) => playerRow(state, player)),
  ];
  if (lastHand) {
    const on = lastHand.board.length > 0 ? ` on ${namesOf(lastHand.board)}` : '';
    lines.push(`hand ${lastHand.hand}${on}: ${lastHand.awards.map(describeAward).join('; ')}`);
  }
  return lines;
}
