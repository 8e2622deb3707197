// A contest's terms in words.

import type { Contest } from '@ludus/contracts';
import { counted } from './text.ts';

/** On the reader's own clock, and with its zone, since the organiser's may be another. */
export function describeMoment(isoTime: string): string {
  const time = new Date(isoTime);
  return time.toLocaleString('en-GB', {
    ...{ weekday: 'short', day: 'numeric', month: 'short', year: 'numeric' },
    ...{ hour: '2-digit', minute: '2-digit', timeZoneName: 'shortOffset' },
    ...(time.getSeconds() > 0 && { second: '2-digit' }),
  });
}

/** Sentences without their full stops. A ladder that is no contest has none. */
export function describeContest({ deadline, closed, entries, practice }: Contest): string[] {
  return [
    deadline !== undefined &&
      `Entries ${closed ? 'closed' : 'close'} on ${describeMoment(deadline)}`,
    entries !== undefined && !closed && `Each member may enter ${counted(entries, 'bot')}`,
    practice === false && "Members cannot practise against each other's bots before the final",
  ].filter((sentence) => sentence !== false);
}
