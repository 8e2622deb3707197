import { expect, it } from 'vitest';
import { simulateLadder } from '../bench/ladder.js';
import { ludus, ludusJson } from './command.ts';
import { tempFolder } from './files.ts';

it('puts simulated bots in order with fewer matches than random pairing', async () => {
  const { ratio } = await simulateLadder({ bots: 30, spread: 300, accuracy: 0.95, runs: 6 });
  expect(ratio).toBeLessThan(0.8);
});

it("keeps a ladder of a user's own game on a laptop", async () => {
  const game = `${import.meta.dirname}/../examples/rock-paper-scissors`;
  const cwd = tempFolder({ 'dud.js': 'export const nothing = 1;' });
  const run = (...words) => ludus(['ladder', ...words], { cwd });
  const created = await run('create', 'Club', game, 'builtin:random', '--budget', '20');
  expect(created).toMatchObject({ status: 0, stderr: 'To play: ludus ladder play club\n' });
  expect(await run('join', 'club', 'dud.js')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('bot "dud"'),
  });
  expect((await run('join', 'club', `${game}/bots/rock.js`)).stdout).toBe('rock@1 has joined\n');

  const { status, matches, bots } = await ludusJson('ladder play club', { cwd });
  expect([status, matches, bots.length]).toEqual(['resting', 20, 2]);
  expect((await run('show', 'club')).stdout).toMatch(/rock@1 +[+-]?\d+\? .* budget of 20 matches/);
  expect(await run('rebuild', 'club')).toMatchObject({
    status: 0,
    stdout: 'Rated again from 20 matches: every figure agrees\n',
  });
});
