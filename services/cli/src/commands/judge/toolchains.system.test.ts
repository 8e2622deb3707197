import { ludus, ludusJson } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { perlBot } from '#test/processes.ts';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import which from 'which';

const JUDGE =
  'judge connect4 --each class --against builtin:random --need 1/1 --sandbox none --csv';

it('marks nobody on a machine that lacks a toolchain, and says how to go on', async () => {
  const cwd = tempFolder({
    'class/larry/bot': perlBot(),
    'class/dennis.c': 'int main(void) {}',
    'class/ken.go': 'package main\nfunc main() {}',
    'class/rob.go': 'package main\nfunc main() { }',
  });
  const env = { PATH: tempFolder() };
  for (const program of ['perl', 'sh'])
    symlinkSync(which.sync(program), path.join(env.PATH, program));

  const { status, stdout, stderr } = await ludus(JUDGE, { cwd, env });
  expect([status, stdout]).toEqual([4, '']);
  expect(stderr).toMatch(/c, for "dennis": cc is not installed.*apt install gcc/);
  expect(stderr).toMatch(/go, for "ken", "rob": go is not installed.*apt install golang-go/);
  expect((await ludusJson('evaluations list', { cwd })).evaluations).toEqual([]);

  const [, advice] = / add (--.*)/.exec(stderr);
  const rest = await ludus(`${JUDGE} ${advice}`, { cwd, env });
  expect(rest.stdout).toMatch(/^bot,verdict,.*\nlarry,(pass|fail),[01],0,0,0,0,.*\n$/);
  expect(rest.stderr).toContain('not marked: "dennis", "ken", "rob"');

  const nobody = await ludus(`${JUDGE.replace('--each class', 'class/ken.go')} ${advice}`, {
    cwd,
    env,
  });
  expect([nobody.status, nobody.stderr]).toEqual([2, expect.stringContaining('nobody to judge')]);
});
