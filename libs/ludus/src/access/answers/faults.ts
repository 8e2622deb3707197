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

/** It may quote the source of the bot that it is about, or the game's. */
export function showRejection(error: string, visibility: Visibility): string {
  const { culprit } = visibility;
  if (visibility.seesBot(culprit)) return error;
  return `${culprit === undefined ? 'a bot or the game' : `bot "${culprit}"`} cannot play; ${WITHHELD}`;
}
