// A line on stdout that was not asked for is taken as the bot's next answer, and its author is told.

import path from 'node:path';
import { expect, it } from 'vitest';
import { ludus, ludusJson } from './command.ts';
import { tempFolder } from './files.ts';
import { perlBot } from './processes.ts';

const GAME = path.join(import.meta.dirname, '..', 'examples', 'rock-paper-scissors');
/** Both lines go in one write, so that the second is there before the next prompt. */
const printing = (lines) => `#!/usr/bin/env perl\nsyswrite STDOUT, '${lines}' while <STDIN>;\n`;

const place = {
  cwd: tempFolder({
    'chatty.pl': printing('1\n9\n'),
    'quiet.pl': perlBot('print STDERR "thinking\\n"'),
    'thrower.pl': printing('"rock"\n"paper"\n'),
  }),
  env: { LUDUS_SANDBOX: 'none' },
};

it('is named by bots check', async () => {
  const { stdout } = await ludus('bots check connect4 chatty.pl', place);
  expect(stdout).toContain('chatty wrote a line that was not asked for, before turn 3');
  expect(stdout).toContain('| ludus: "9" was not asked for');
});

it('is counted beside the standings, for that bot alone', async () => {
  const run = 'run connect4 chatty.pl quiet.pl --matches 4 --seed 1';
  const { standings } = await ludusJson(run, place);
  expect(Object.fromEntries(standings.map(({ bot, strayMatches }) => [bot, strayMatches]))).toEqual(
    {
      chatty: 4,
      quiet: undefined,
    },
  );
  const { stdout } = await ludus(run, place);
  expect(stdout).toContain('chatty wrote lines that were not asked for in 4 matches');
});

it("is found in a user's game", async () => {
  const { stdout } = await ludus(['bots', 'check', GAME, 'thrower.pl'], place);
  expect(stdout).toContain('thrower wrote a line that was not asked for, before turn 2');
});
