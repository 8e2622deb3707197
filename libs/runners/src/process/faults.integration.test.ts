import { tempFolder } from '#test/files.ts';
import { perlBot, processArena, UNDER_BUBBLEWRAP, workingSetups } from '#test/processes.ts';
import { afterAll, describe, it } from 'vitest';

const available = await workingSetups(UNDER_BUBBLEWRAP);
const builds = tempFolder();

describe.each(available)('a bot that says it is out of memory, under $title', (setup) => {
  const { arena, play } = processArena(setup, builds);
  afterAll(() => arena.close());

  it('is believed only if it has come near its limit', async ({ expect }) => {
    // It holds 40 MB in the first seat, and nothing in the second.
    const bot = perlBot(`if ($turn == 1) { $first = $line == 0; next }
      my $n = 2**20; push @all, "x" x $n for 1 .. 40 * $first; die "MemoryError\\n"`);
    const matches = await play([bot, perlBot()], { memoryMb: 64, moveMs: 5000, count: 2 });
    expect(matches.map(({ mine }) => mine.fault)).toMatchObject([
      { kind: 'memory', message: expect.stringContaining('its 64 MB') },
      { kind: 'crash', message: expect.stringMatching(/^exited with status \d+: MemoryError$/) },
    ]);
  });
});

describe.each(available.slice(0, 1))('a runtime that runs out of memory', (setup) => {
  const { arena, play } = processArena(setup, builds);
  afterAll(() => arena.close());

  it.for([
    ['javascript', 'bot.js', 'for (const all = []; ; ) all.push(new Array(10000).fill(1.5));'],
    [
      'java',
      'Bot.java',
      `public class Bot { public static void main(String[] words) {
        for (var all = new java.util.ArrayList<Integer>(); ; ) all.add(1);
      } }`,
    ],
  ])('is told so in %s', async ([language, name, source], { expect, skip }) => {
    skip(!process.env.CI && (await arena.sandboxes.lacksOnly(language)) !== undefined);
    const limits = { memoryMb: 128, firstMoveMs: 20_000 };
    const [{ mine }] = await play([{ [name]: source }, perlBot()], limits);
    expect(mine.fault).toMatchObject({ kind: 'memory', turn: 1 });
  });
});
