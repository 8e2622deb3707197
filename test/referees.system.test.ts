// A referee that is a program, through the command: from its guide, and on a cluster.

import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, it } from 'vitest';
import { hasPostgres, hasRedis } from './backends.ts';
import { ludus, ludusJson, start, startCoordinator } from './command.ts';
import { tempFolder, writeFiles } from './files.ts';
import { sandboxWorks } from './processes.ts';
import { sumsBot, sumsGame } from './referees.ts';

const GUIDE = readFileSync(
  path.join(import.meta.dirname, '..', 'docs', 'guides', 'referees.md'),
  'utf8',
);
const NIM = Object.fromEntries(
  [...GUIDE.matchAll(/`(nim\/[\w./]+)`:\n\n```\w+\n(.*?)```/gs)].map(([, name, text]) => [
    name,
    text,
  ]),
);

describe.runIf(await sandboxWorks({ LUDUS_SANDBOX: 'bubblewrap' })).concurrent('a referee', () => {
  it('is checked, played, reused and verified as its guide says', async ({ expect }) => {
    const cwd = tempFolder(NIM);
    expect(await ludusJson('games check ./nim', { cwd })).toMatchObject({ passed: true });
    const { standings, digest } = await ludusJson('run ./nim --matches 4', { cwd });
    expect(standings).toMatchObject([
      { bot: 'clever', wins: 4 },
      { bot: 'timid', losses: 4 },
    ]);
    expect(await ludusJson('run nim clever timid --matches 4', { cwd })).toMatchObject({
      reused: 4,
      digest,
    });
    const { matches } = await ludusJson('matches', { cwd });
    expect(await ludus(`replay ${matches[0].id} --verify`, { cwd })).toMatchObject({ status: 0 });
  });

  it('fails its check if it trusts an answer, or ignores its seed', async ({ expect }) => {
    const careless = NIM['nim/referee.py']
      .replace(/random\.seed\(.*/, 'input()')
      .replace('15, 60', '15, 10**9')
      .replace(/answer not in .* or /, '');
    const cwd = tempFolder({ 'game.yaml': NIM['nim/game.yaml'], 'referee.py': careless });
    const { status, stdout } = await ludus('games check .', { cwd });
    expect([status, stdout]).toEqual([
      1,
      expect.stringMatching(/FAILED .* nonsense\n.*seed 1.*ValueError/s),
    ]);
    writeFiles(cwd, {
      'referee.py': careless
        .replace('input().strip()', '"1" + input() * 0')
        .replace('pile -= int(answer)', 'pile = 0'),
    });
    expect((await ludus('games check .', { cwd })).stdout).toMatch(
      /FAILED .* same seed\n.*different input in turn 1/,
    );
  });

  it.runIf(hasRedis && hasPostgres)(
    'travels to a worker by hash, and stops a run with its words',
    async ({ expect, onTestFinished }) => {
      const { env, addWorker } = await startCoordinator({ onTestFinished });
      const cwd = tempFolder({
        'bots/one': sumsBot(1),
        'bots/two': sumsBot(2),
        'bots/huge': sumsBot(100),
      });
      writeFiles(
        path.join(cwd, 'sums'),
        sumsGame('command', { eachMove: 'die "too much\\n" if $answer > 99' }),
      );

      const running = start('run ./sums bots/one bots/two --matches 2 --json', { cwd, env });
      await expect.poll(() => running.output.stderr).toMatch(/no workers/);
      await addWorker();
      expect(JSON.parse((await running.ended).stdout).standings).toMatchObject([
        { bot: 'two', wins: 2 },
        { bot: 'one' },
      ]);

      const { status, stderr } = await ludus('run sums two bots/huge --matches 2', { cwd, env });
      expect([status, stderr]).toEqual([
        2,
        expect.stringMatching(/seed \d+, its referee exited with status \d+\s+too much/),
      ]);
    },
  );
});
