import { letterOf } from './maps.ts';
import { boardWriter, pieceLines } from './protocol.ts';
import { isOver, type Action, type State } from './rules.ts';

export function describeAction(action: Action): string {
  return action === 'stuck' ? action : action.join(' ');
}

const seatName = (seat: number) => `${seat === 0 ? 'A' : 'B'} (${letterOf(seat)})`;

/** The board with the last piece in lower case, and beside it both scores and the next piece. */
export function drawText(state: State): string[] {
  const grid = boardWriter(true)(state).slice(1);
  const row = (label: string, ...figures: (string | number)[]) =>
    label + figures.map((figure) => String(figure).padStart(7)).join('');
  const legend = [
    row('     ', 'pieces', 'cells'),
    ...state.players.map(
      ({ pieces, cells, status }, seat) =>
        row(seatName(seat), pieces, cells) + (status === 'in' ? '' : '  out'),
    ),
    `scored by ${state.scoring}, piece seed ${state.seed}`,
    ...(isOver(state)
      ? []
      : ['', `${seatName(state.mover)} to place:`, ...pieceLines(state.piece).slice(1)]),
  ];
  const margin = ' '.repeat(grid[0]?.length ?? 0);
  return Array.from({ length: Math.max(grid.length, legend.length) }, (_, line) =>
    `${grid[line] ?? margin}   ${legend[line] ?? ''}`.trimEnd(),
  );
}
