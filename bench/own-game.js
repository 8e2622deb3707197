import { here } from './command.js';
import { compareSpeed } from './isolates.js';

const EXAMPLE = here('..', 'examples', 'rock-paper-scissors');

/** With three turns to a match, nearly all that counts is what a match costs besides its calls. */
export function compareOwnGame() {
  const rock = `${EXAMPLE}/bots/rock.js`;
  return compareSpeed("A user's own game, rock-paper-scissors", EXAMPLE, [rock, rock]);
}
