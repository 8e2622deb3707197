import { ludus, ludusJson } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';

/** It crashes on the wrong side, and buys a straight line against a bot that passes. */
const lineBot = (team, across) => `
  if (this.team !== '${team}') throw new Error('wrong side');
  var tile = this.tileGroups[tileGroupLetter].filter(function (tile) { return !tile.owner && tile.${across} === 3; })[0];
  return tile ? { gold: 1 + Math.random() * 9, desiredTile: tile } : null;`;

const cwd = tempFolder();
for (const [name, across, seats] of [
  ['humans', 'y', 'Humans'],
  ['ogres', 'x', '[2]'],
]) {
  mkdirSync(path.join(cwd, name));
  writeFileSync(path.join(cwd, name, 'bot.js'), lineBot(name, across));
  writeFileSync(path.join(cwd, name, 'bot.yaml'), `seats: ${seats}\r\n`);
}
writeFileSync(path.join(cwd, 'idle.js'), 'return null;');
const NO_FAULTS = { timeout: 0, memory: 0, crash: 0, illegal: 0 };

it('seats each bot of a tournament where it can play, and stores and replays those matches', async () => {
  const { evaluation, matches, standings, sides, sideAdvantage } = await ludusJson(
    'run criss-cross ogres humans idle.js --matches 12 --jobs 1',
    { cwd },
  );
  expect(matches).toBe(12);
  expect(standings.map(({ faults }) => faults)).toEqual([NO_FAULTS, NO_FAULTS, NO_FAULTS]);
  expect(
    sides.map((side) =>
      side.standings.map(({ bot, wins, losses }) => (bot === 'idle' ? [wins, losses] : bot)),
    ),
  ).toEqual([
    ['humans', [0, 4]],
    ['ogres', [0, 4]],
  ]);
  expect(sideAdvantage.eloLow).toBeLessThan(sideAdvantage.eloHigh);

  // The first pairing lists the ogres first, so it has only rotation 1.
  const again = await ludusJson(`replay ${evaluation}-0-3-1 --with edited=ogres`, { cwd });
  expect(again).toMatchObject({
    same: true,
    match: { seats: [{ bot: 'humans' }, { bot: 'ogres' }] },
  });
  const { stdout } = await ludus('evaluations show --by-side', { cwd });
  expect(stdout).toMatch(/Only as ogres: ogres\nPlaying as humans is worth.*As humans.*As ogres/s);
});

it('judges a bot in all its games on its side, against the opponents that it can meet', async () => {
  const { stdout } = await ludus(
    'judge criss-cross ogres humans --against idle.js --bot idle.seats=humans --need 3/3 --jobs 1 --feedback out --json',
    { cwd },
  );
  expect(JSON.parse(stdout)).toMatchObject({
    status: 'finished',
    matches: 3,
    verdicts: [
      { bot: 'ogres', verdict: 'pass', series: [{ wins: 3 }] },
      { bot: 'humans', verdict: 'fail', problem: expect.stringContaining('can meet no opponent') },
    ],
  });
  expect(readdirSync(path.join(cwd, 'out/ogres/games/idle'))).toHaveLength(3);
});

it('checks a bot on its side', async () => {
  const { match } = await ludusJson('bots check criss-cross ogres', { cwd });
  expect(match.seats).toMatchObject([{ bot: 'builtin:random' }, { bot: 'ogres', fault: null }]);
});
