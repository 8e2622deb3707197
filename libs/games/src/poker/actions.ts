/** An amount is the chips added now, as in a bot's reply, so a raise includes the call. */
export type Action = 'fold' | 'check' | `call ${number}` | `raise ${number}` | 'all-in';

/** What a reply is compared with. `owed` may be more than `stack`. */
export interface Position {
  readonly owed: number;
  readonly stack: number;
}

/** In replies, and in the lines that report them. */
export const FOLD = -1;

export function actionFor(reply: number, { owed, stack }: Position): Action {
  if (reply >= stack) return 'all-in';
  if (reply < owed) return 'fold';
  if (reply > owed) return `raise ${reply}`;
  return owed === 0 ? 'check' : `call ${owed}`;
}

/** The chips that an action adds, or `FOLD`. */
export function replyFor(action: Action, stack: number): number {
  if (action === 'fold') return FOLD;
  if (action === 'check') return 0;
  return action === 'all-in' ? stack : Number(action.slice(action.indexOf(' ')));
}

/** Takes any value, since a bot may send any. */
export function isLegal(action: unknown, position: Position): boolean {
  if (typeof action !== 'string') return false;
  const reply = replyFor(action as Action, position.stack);
  return Number.isInteger(reply) && actionFor(reply, position) === action;
}

/** Of the raises, which may be thousands: the least, one by the size of the pot, and the greatest. */
export function mainActions(position: Position, pot: number): Action[] {
  const { owed, stack } = position;
  const raises = [owed + 1, Math.min(pot + 2 * owed, stack - 1), stack - 1];
  const replies = [FOLD, owed, ...raises.filter((reply) => reply > owed), stack];
  return [...new Set(replies.map((reply) => actionFor(reply, position)))];
}
