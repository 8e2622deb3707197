// Real matches of Connect 4, in which a bot's crashes on its first move are all alike.

import fc from 'fast-check';
import { describe, it } from 'vitest';
import { ludus, ludusJson } from './command.ts';
import { tempFolder } from './files.ts';

const RANDOM = 'export const act = ({ legal }) => legal[Math.floor(Math.random() * legal.length)];';
/** When it does play, it stacks the middle column, which beats a random bot nine times in ten. */
const crashing = (share) => `
  const doomed = Math.random() < ${share};
export function act({ legal }) {
    if (doomed) throw new Error('no start');
    return legal[Math.floor(legal.length / 2)];
  }`;

const folderWith = (share) =>
  tempFolder({
    'flaky.js': crashing(share),
    'random.js': RANDOM,
    'low.js': 'export const act = ({ legal }) => legal[0];',
    'high.js': 'export const act = ({ legal }) => legal.at(-1);',
  });
const scoreOf = ({ wins, draws, losses }) => (wins + draws / 2) / (wins + draws + losses);
const scoreAt = (lead) => 1 / (1 + 10 ** (-lead / 400));

describe.concurrent('copies count', () => {
  it("whatever share of a bot's matches are alike, its Elo agrees with its results", async ({
    expect,
  }) => {
    const agrees = async (percent, seed) => {
      const command = `run connect4 flaky.js random.js --matches 300 --seed ${seed} --jobs 1`;
      const { standings, copies } = await ludusJson(command, { cwd: folderWith(percent / 100) });
      const [first, second] = standings;
      // The prior is worth about one drawn game between the two.
      expect(Math.abs(scoreAt(first.elo - second.elo) - scoreOf(first))).toBeLessThan(0.005);
      expect(first.distinct).toBe(150 - copies / 2);
      expect(first.provisional).toBe(first.distinct < 30);
      if (percent >= 70) expect([second.bot, copies > 100]).toEqual(['flaky', true]);
    };
    const examples = [70, 100].map((percent) => [percent, 1]);
    await fc.assert(fc.asyncProperty(fc.nat(100), fc.nat(), agrees), { numRuns: 7, examples });
  });

  it('on a ladder', async ({ expect }) => {
    const cwd = folderWith(0.7);
    await ludusJson('ladder create club connect4 flaky.js random.js --budget 400', { cwd });
    await ludus('ladder play club --jobs 1', { cwd });
    const [first, second] = (await ludusJson('ladder show club', { cwd })).bots;
    expect([first.name, first.standing.aheadOf.bot]).toEqual(['random', second.bot]);
    const lead = first.standing.elo - second.standing.elo;
    expect(Math.abs(scoreAt(lead) - scoreOf(first.standing))).toBeLessThan(0.005);
  });

  // Against an opponent, a seed is a copy only if both versions repeat themselves.
  it.for(['random.js', 'low.js --against high.js'])(
    'a bot that mostly crashes is not stronger than %s',
    async (rest, { expect }) => {
      const command = `compare connect4 flaky.js ${rest} --set size=7x6 --json`;
      const { status, stdout } = await ludus(command, { cwd: folderWith(0.7) });
      const { verdict, candidateScore, copies, standings } = JSON.parse(stdout);
      expect([status, verdict, copies > 0]).toEqual([1, 'not-stronger', true]);
      expect(candidateScore).toBeCloseTo(scoreOf(standings.find(({ bot }) => bot === 'flaky')), 9);
    },
  );

  it('the gate for CI fails a bot that always crashes', async ({ expect }) => {
    const command =
      'compare connect4 new=flaky.js old=random.js --elo0 -20 --elo1 0 --max-time 10m';
    expect(await ludus(command, { cwd: folderWith(1) })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining('new is not stronger than old'),
    });
  });
});
