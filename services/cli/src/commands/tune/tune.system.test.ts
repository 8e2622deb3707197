import { ludus, ludusJson } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { cpSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';

const FORAGER = path.join(import.meta.dirname, '../../../../../examples/fruitbots/forager');

it('takes the mistuned example to stronger values, which can be pasted into its bot.yaml', async () => {
  const cwd = tempFolder();
  cpSync(FORAGER, path.join(cwd, 'forager'), { recursive: true });
  const tuned = await ludusJson('tune fruitbots forager --matches 200', { cwd });
  expect(tuned).toMatchObject({ verdict: 'stronger', faults: 0 });
  expect(tuned.comparison.standings.map(({ firstFault }) => firstFault)).toEqual([null, null]);

  const { stdout } = await ludus('evaluations show', { cwd });
  writeFileSync(path.join(cwd, 'forager/bot.yaml'), /^parameters:\n( .*\n)+/m.exec(stdout)[0]);
  const { bots } = await ludusJson('bots add fruitbots forager', { cwd });
  expect(bots[0].version).toBe(2);
  expect(bots[0].manifest.parameters).toEqual(
    tuned.parameters.map((each) => ({ ...each, value: tuned.values[each.name] })),
  );

  const verified = await ludusJson(`replay ${tuned.evaluation}-90-0-1 --verify`, { cwd });
  expect(verified.same).toBe(true);
});
