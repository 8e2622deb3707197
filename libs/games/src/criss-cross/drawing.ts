import { SIDE, TEAMS, type Tile } from './board.ts';
import { groupOnOffer, roundsWon, rules, type Action, type State } from './rules.ts';

const MARKS = { humans: '=A=', ogres: '|B|' };
export const GOALS = { humans: 'left to right', ogres: 'bottom to top' };

export function describeAction(action: Action): string {
  if (action === 'pass') return action;
  return `${Number(Math.round(action.gold).toPrecision(6))}@${action.tile ?? 'none'}`;
}

const cell = ({ owner, group }: Tile) => (owner ? MARKS[owner] : ` ${group.toLowerCase()} `);

/** A free tile is its group's letter. Beside the board are the round and each team's standing. */
export function drawText(state: State): string[] {
  const { round, winners, switchedOff } = state;
  const legend = [
    `round ${round.number + 1}` +
      (rules.outcome(state) ? '' : `, group ${groupOnOffer(round).toLowerCase()} on offer`),
    ...TEAMS.map(
      (team, seat) =>
        `${MARKS[team]} ${team}, ${GOALS[team]}: ${round.gold[seat] ?? 0} gold, ` +
        `${roundsWon(state, seat)} won${switchedOff[seat] ? ', switched off' : ''}`,
    ),
    winners.length > 0
      ? `rounds: ${winners.map((seat) => (seat === null ? 'drawn' : 'AB'.charAt(seat))).join(', ')}`
      : '',
  ];
  const numbers = [...Array(SIDE).keys()];
  return [
    ...numbers.toReversed().map((y, line) => {
      const cells = round.tiles.filter((tile) => tile.y === y).map(cell);
      return `${y} ${cells.join('')}  ${legend[line] ?? ''}`.trimEnd();
    }),
    `   ${numbers.join('  ')}`,
  ];
}
