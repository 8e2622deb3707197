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

export function isLegal(action: Action, position: Position): boolean {
  const reply = replyFor(action, position.stack);
  return Number.isInteger(reply) && actionFor(reply, position) === action;
}

export function allActions(position: Position): Action[] {
  const actions: Action[] = ['fold'];
  for (let reply = position.owed; reply < position.stack; reply++) {
    actions.push(actionFor(reply, position));
  }
  actions.push('all-in');
  return actions;
}
