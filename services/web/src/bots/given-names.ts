// A file that was uploaded under a name of the user's choice is that bot the next time too.
// Otherwise an edited `bot.js` would not be the next version of `team`, but a second bot.

import type { PickedBot } from './picked-files.ts';

interface Upload {
  /** Several people may sign in to one browser. */
  readonly account: string | null | undefined;
  readonly game: string;
  readonly picked: PickedBot;
}

function keyOf({ account = null, game, picked }: Upload): string {
  const items = new Set(picked.files.map(({ path }) => path.split('/')[0]));
  return `ludus-name ${JSON.stringify([account, game, ...[...items].sort()])}`;
}

export const recallName = (upload: Upload) => localStorage.getItem(keyOf(upload)) ?? undefined;

export function rememberName(upload: Upload, name: string): void {
  localStorage.setItem(keyOf(upload), name);
}
