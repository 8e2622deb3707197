// Logs, a fault's message and a compiler's words come from a bot's source. Of other people's bots, only
// the kind of trouble shows.

import type { Fault, Standing } from '@ludus/contracts';
import type { Visibility } from '../visibility.ts';
import { SHOWN, builder, type Rules } from './builder.ts';

export const WITHHELD = "the details need the token of the bot's owner, or an admin's";

export const details = (text: string, seesBot: boolean) => (seesBot || !text ? text : WITHHELD);

const showSource = builder<NonNullable<Fault['source']>>({ file: SHOWN, line: SHOWN, text: SHOWN });

/** The view says whether the reader may look into the bot at fault. */
export const FAULT: Rules<Fault, boolean> = {
  kind: SHOWN,
  turn: SHOWN,
  message: details,
  source: (source, seesBot) => (seesBot ? showSource(source, seesBot) : undefined),
};

export const showFault = builder<Fault, boolean>(FAULT);

export const showFirstFault = builder<NonNullable<Standing['firstFault']>, boolean>({
  ...FAULT,
  match: SHOWN,
});

export const showFaultCounts = builder<Standing['faults']>({
  timeout: SHOWN,
  memory: SHOWN,
  crash: SHOWN,
  illegal: SHOWN,
});

export const showWorkersWords = (words: string, visibility: Visibility) =>
  visibility.seesWorkersWords ? words : "workers failed on it; an admin's token shows how";

/** The error starts with its bot's name. One name may be made to look like the start of another. */
export function showRejection(error: string, visibility: Visibility): string {
  if (visibility.isAdmin) return error;
  const meant = visibility.botNames.filter((name) => error.startsWith(`bot "${name}": `));
  if (meant.length > 0 && meant.every((name) => visibility.seesBot(name))) return error;
  const culprit = meant.length === 1 ? `bot "${meant.join()}"` : 'a bot or the game';
  return `${culprit} cannot play; ${WITHHELD}`;
}
