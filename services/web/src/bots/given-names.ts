// A file that was uploaded under a name of the user's choice is that bot the next time too.
// Otherwise an edited `bot.js` would not be the next version of `team`, but a second bot.

import type { PickedBot } from './picked-files.ts';

interface Uploader {
  /** Several people may sign in to one browser. */
  readonly account: string | null | undefined;
  readonly game: string;
}

interface GivenName {
  /** The files and folders that were chosen. */
  readonly items: string;
  readonly name: string;
}

const keyOf = ({ account = null, game }: Uploader) =>
  `ludus-names ${JSON.stringify([account, game])}`;

const itemsOf = ({ files }: PickedBot) =>
  [...new Set(files.map(({ path }) => path.split('/')[0]))].sort().join(', ');

/** The latest first. */
export const givenNames = (uploader: Uploader) =>
  JSON.parse(localStorage.getItem(keyOf(uploader)) ?? '[]') as GivenName[];

export const recallName = (uploader: Uploader, picked: PickedBot) =>
  givenNames(uploader).find(({ items }) => items === itemsOf(picked))?.name;

export function rememberName(uploader: Uploader, picked: PickedBot, name: string): void {
  const items = itemsOf(picked);
  const others = givenNames(uploader).filter((given) => given.items !== items);
  localStorage.setItem(keyOf(uploader), JSON.stringify([{ items, name }, ...others]));
}
