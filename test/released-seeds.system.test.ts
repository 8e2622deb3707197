import { describe, expect, test } from 'vitest';
import { sandboxWorks } from './processes.ts';
import { newUser, readPinned } from './released/release.ts';
import { SEEDED_COMMANDS, SEEDED_LISTS, playCommand, playList } from './released/seeded.js';

const pinned = readPinned('seeded.json');
const playsProcesses = await sandboxWorks({ LUDUS_SANDBOX: 'bubblewrap' });
const commands = SEEDED_COMMANDS.filter(
  (each) =>
    (playsProcesses || !each.includes('./seeded')) &&
    // Each of these is also played under seed 1.
    (process.env.LUDUS_TEST_DEEP || !each.endsWith('--seed 20260101')),
);

describe("a seed gives the release's digests and reuse identities", () => {
  test.each(commands)('%s', async (command) => {
    expect(await playCommand(newUser(), command)).toEqual(pinned[command]);
  });

  test('in lists of matches', async () => {
    const user = newUser();
    const { admin } = await user.serve();
    for (const query of SEEDED_LISTS)
      expect(await playList(user, admin, query), query).toEqual(pinned[query]);
  });
});
