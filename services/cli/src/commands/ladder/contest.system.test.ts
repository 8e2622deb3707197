import { ludus, ludusJson } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';

const SWEEPER = path.join(import.meta.dirname, '../../../../../examples/fruitbots/sweeper.js');
const rowsOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split(','));

it('reads a deadline as the same moment in every time zone, and assumes none', async () => {
  const cwd = tempFolder();
  const inZone = (TZ, ...words) => ludus(['ladder', ...words], { cwd, env: { TZ } });
  const create = ['create', 'cup', 'fruitbots', '--deadline'];
  const refusals = {
    '2090-05-31T18:00': 'with its time zone',
    '2090-05-31': 'with its time zone',
    '2090-02-30T18:00Z': 'It must be a day and a time',
    '2001-05-31T18:00Z': 'is in the past',
    '9999-12-31T23:59-05:00': 'before the year 10000',
  };
  for (const [time, why] of Object.entries(refusals))
    expect(await inZone('UTC', ...create, time)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(why),
    });

  const made = await inZone('America/Los_Angeles', ...create, '2090-05-31 18:00 +0530');
  expect(made.stdout).toMatch(/Entries close on Wed,? 31 May 2090, 05:30 GMT-7/);
  expect((await inZone('Pacific/Auckland', 'show', 'cup')).stdout).toMatch(
    /Entries close on Thu,? 1 Jun 2090, 00:30 GMT\+12/,
  );
  expect((await ludusJson('ladder show cup', { cwd })).deadline).toBe('2090-05-31T12:30:00.000Z');
});

it('builds the entries that came in time, plays the final, and gives it as CSV', async () => {
  const cwd = tempFolder();
  const run = (command) => ludus(command, { cwd });
  writeFileSync(path.join(cwd, 'rules.md'), '\ufeff# Rules\r\n\rBe \u001b[31mnice.\r\n');
  await run(`ladder create cup fruitbots builtin:nearest ${SWEEPER} --rules rules.md`);
  writeFileSync(path.join(cwd, '-idle.js'), 'function make_move() { return PASS; }');
  await run('ladder join cup ./-idle.js');
  expect((await run('ladder rules cup')).stdout).toBe('# Rules\n\nBe \\u001b[31mnice.\n');
  expect((await run('ladder final cup')).stderr).toContain('cup has no deadline');
  await run('ladder edit cup --deadline now');
  expect(await run('ladder join cup builtin:random')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('the deadline of cup passed at'),
  });

  const final = await run('ladder final cup --matches 60 --csv');
  const { standings } = await ludusJson('ladder final cup', { cwd });
  const [head, ...rows] = rowsOf(final);
  expect(head.join()).toBe(
    'rank,bot,elo,low,high,provisional,over_next,wins,draws,losses,timeout,memory,crash,illegal',
  );
  expect(rows.map(([rank, , elo, , , , , wins]) => [rank, elo, wins].map(Number))).toEqual(
    standings.map(({ elo, wins }, index) => [index + 1, Number(elo.toFixed(1)), wins]),
  );
  // It has lost every match, so nothing bounds its rating from below.
  expect(rows[2].slice(1, 4)).toEqual(["'-idle@1", expect.stringMatching(/^-\d/), '']);
  expect((await run('ladder final cup --matches 6')).stderr).toContain('has a final already');
  expect(rowsOf(await run('ladder show cup --csv')).map((row) => row.at(-1))).toEqual([
    'membership',
    ...['active', 'active', 'active'],
  ]);
});

it('gives one rank to entries that the final cannot tell apart', async () => {
  const cwd = tempFolder();
  const run = (command) => ludus(command, { cwd });
  for (const name of ['early', 'late'])
    writeFileSync(path.join(cwd, `${name}.js`), 'function make_move() { return PASS; }');
  await run('ladder create cup fruitbots early.js late.js builtin:nearest --deadline now');
  const [, ...rows] = rowsOf(await run('ladder final cup --matches 12 --csv'));
  expect(rows.map(([rank]) => rank)).toEqual(['1', '2', '2']);
  expect((await run('ladder final cup')).stdout).toMatch(/^2 +early@1 .*\n2 +late@1 /m);
});

it("gives a comparison's verdict as one row", async () => {
  const cwd = tempFolder();
  const compare = 'compare fruitbots builtin:nearest builtin:random --max-matches 200';
  const { verdict, matches, llr } = await ludusJson(compare, { cwd });
  const [head, row] = rowsOf(await ludus('evaluations show --csv', { cwd }));
  expect(Object.fromEntries(head.map((name, at) => [name, row[at]]))).toMatchObject({
    candidate: 'nearest',
    verdict,
    matches: String(matches),
    llr: String(Number(llr.toFixed(2))),
  });
});
