import { expect, test } from 'vitest';
import { STORIES, tellStory } from './released/json-keys.js';
import { newUser, readPinned } from './released/release.ts';

const pinned = readPinned('json-keys.json');
/** No document showed it, and it only told which workers could play a bot. CHANGELOG.md names it. */
const WITHDRAWN = /bots\[\]\.extended$/;

test.each(Object.keys(STORIES))("--json keeps the release's keys for %s", async (story) => {
  const printed = await tellStory(newUser(), STORIES[story]);
  const lost = Object.entries(pinned[story]).flatMap(([command, keys]) =>
    keys
      .filter((key) => !printed[command].includes(key) && !WITHDRAWN.test(key))
      .map((key) => `${command}: ${key}`),
  );
  expect(lost).toEqual([]);
});
