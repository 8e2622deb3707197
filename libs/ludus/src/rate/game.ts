// A match that was played elsewhere, whatever kind of file it comes from.

import { MAX_NAME_LENGTH } from '@ludus/contracts';

/** Its seats, in order. The lower rank is the better. */
export type Game = readonly { readonly bot: string; readonly rank: number }[];

/** Takes the game on a line of the file, or what is wrong there. */
export type Results = (line: number, game: Game | string) => void;

/** The work for a match grows with the square of its seats. */
export const MAX_SEATS = 100;
export const NOT_UTF_8 =
  'it is not in UTF-8; save the file in that, from a spreadsheet as "CSV UTF-8"';

export const quoted = (text: string) =>
  JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text);

const BOT_IN_SEAT = ['first bot', 'second bot'];

export function problemOfNames(names: readonly string[]): string | undefined {
  for (const [seat, name] of names.entries()) {
    if (name === '') return `it has no ${BOT_IN_SEAT[seat] ?? `bot in seat ${seat + 1}`}`;
    if (name.includes('\ufffd')) return NOT_UTF_8;
    if (name.length > MAX_NAME_LENGTH)
      return `the name ${quoted(name)} has more than ${MAX_NAME_LENGTH} characters`;
  }
  const [first = ''] = names;
  return names.every((name) => name === first)
    ? `${quoted(first)} plays itself, which says nothing of its rating`
    : undefined;
}
