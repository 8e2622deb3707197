// A Ludus bot. Its game's view, events and actions are in Ludus's docs/reference/json.md, under the game's name.
// Variables keep their values until the match ends. To see what console.log wrote: ludus replay MATCH --log

/**
 * Called on each of this bot's turns, and returns its action.
 *
 * turn.seat    this bot's seat, counted from 0
 * turn.view    what it can see now
 * turn.events  what it has heard since its last turn
 * turn.legal   actions that it may take
 */
export function act(turn) {
  return turn.legal[Math.floor(Math.random() * turn.legal.length)];
}
