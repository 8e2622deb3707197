// Referees that are programs. Each is built like a bot and runs in a cell of its own, from which it reaches the bots
// only through Ludus.

import type { Answer, Exchange, MatchStart, PlayedMatch } from '@ludus/match';
import { GameError } from '@ludus/programs';
import type { Gather } from '../table/pool.ts';
import type { Seating, TableReferee } from '../table/table.ts';
import { BRUTALTESTER_WAKE, playBrutaltester } from './brutaltester.ts';
import { CODINGAME_WAKE, engineEnvironment, playCodinGame } from './codingame.ts';
import { playCommand } from './command.ts';
import { RefereeFailure } from './failure.ts';
import type { RefereeCell } from './referee-cell.ts';
import { StreamLink } from './stream-link.ts';
import { TurnBasedMatch } from './turn-based-match.ts';

function playIn(
  cell: RefereeCell,
  start: MatchStart,
  ask: (exchange: Exchange) => Promise<Answer>,
  seating: Seating,
): Promise<PlayedMatch> {
  const { referee, limits } = cell.outline;
  if (referee.protocol === 'command') return playCommand(cell, start, seating);
  const match = new TurnBasedMatch(start, ask, limits.turns);
  if (referee.protocol === 'brutaltester') {
    cell.start(cell.launch.command, start);
    return playBrutaltester(
      new StreamLink(cell, BRUTALTESTER_WAKE, seating.careful),
      match,
      referee,
    );
  }
  cell.start(cell.launch.command, start, engineEnvironment(match.seats, start.options));
  return playCodinGame(new StreamLink(cell, CODINGAME_WAKE, seating.careful), match, referee);
}

/** A failure of the referee's own is not tried again: a bot that can bring one about would get a second try. */
export const programReferee = (gather: Gather<RefereeCell>): TableReferee => ({
  async play(start, ask, _signal, seating) {
    const [cell] = (await gather(seating.careful)) as [RefereeCell];
    try {
      await cell.warmStart?.prepare();
      const played = await playIn(cell, start, ask, seating);
      await cell.wipe();
      return played;
    } catch (error) {
      void cell.close();
      if (!(error instanceof RefereeFailure)) throw error;
      const words = error.words ?? cell.lastWords;
      throw new GameError(
        cell.outline.name,
        `its referee ${error.message}${words && `\n${words.slice(0, 2000)}`}`,
        start.seed,
      );
    }
  },
});
