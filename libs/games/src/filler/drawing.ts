import type { OptionValues } from '@ludus/match';
import { letterOf, notationOf } from './dialects.ts';
import { boardWriter, pieceLines } from './protocol.ts';
import { isOver, type Action, type State } from './rules.ts';

/** As its bot wrote it. */
export function describeAction(action: Action, options?: OptionValues): string {
  return action === 'stuck' ? action : notationOf(options?.dialect).order(action).join(' ');
}

export const describeStatus = ({ status, forfeited }: State['players'][number]) =>
  forfeited ? 'forfeited' : status === 'in' ? '' : 'out';

/** The board with the last piece in lower case, and beside it both scores and the next piece. */
export function drawText(state: State): string[] {
  const { dialect } = state;
  const seatName = (seat: number) => `${seat === 0 ? 'A' : 'B'} (${letterOf(seat, dialect)})`;
  const grid = boardWriter(true, dialect)(state).slice(1);
  const row = (label: string, ...figures: (string | number)[]) =>
    label + figures.map((figure) => String(figure).padStart(7)).join('');
  const legend = [
    row('     ', 'pieces', 'cells'),
    ...state.players.map(
      (player, seat) =>
        `${row(seatName(seat), player.pieces, player.cells)}  ${describeStatus(player)}`,
    ),
    `scored by ${state.scoring}, piece seed ${state.seed}`,
    ...(isOver(state)
      ? []
      : ['', `${seatName(state.mover)} to place:`, ...pieceLines(state.piece, dialect).slice(1)]),
  ];
  const margin = ' '.repeat(grid[0]?.length ?? 0);
  return Array.from({ length: Math.max(grid.length, legend.length) }, (_, line) =>
    `${grid[line] ?? margin}   ${legend[line] ?? ''}`.trimEnd(),
  );
}
