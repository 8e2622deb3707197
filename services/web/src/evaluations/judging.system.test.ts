// The web app is held to the command, on one server and so with the same keyed seeds.

import { hasBrowser, openPage, press, signedIn } from '#test/browser.ts';
import { openClassroom } from '#test/classroom.ts';
import { ludus } from '#test/command.ts';
import { tempFolder } from '#test/files.ts';
import { unzipSync, zipSync } from 'fflate';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';

const FORAGER = path.join(import.meta.dirname, '../../../../examples/fruitbots/forager');
const WANDERS = `function make_move() {
  trace('at ' + get_my_x());
  if (get_board()[get_my_x()][get_my_y()] > 0) return TAKE;
  return [NORTH, EAST, SOUTH, WEST][Math.floor(Math.random() * 4)];
}`;

const zipOf = (files) =>
  zipSync(
    Object.fromEntries(Object.entries(files).map(([name, data]) => [name, Buffer.from(data)])),
  );

const CLASS = {
  'Zoë Ng_17_assignsubmission_file/work.zip': zipOf({ 'work/bot.js': WANDERS }),
  'ada/bot.js': `${WANDERS} // ada`,
  'ada/bot.yaml': 'name: teacher\r\n',
  'ada/.git/HEAD': 'ref',
  'ada.js': 'function make_move() { throw new Error("oops"); }',
  'bo@2/bot.js': 'function make_move() { return PASS; }',
  '=cmd/bot.js': 'function make_move( {',
  'damaged.zip': 'PK\x03\x04 and no more',
  'essay/essay.txt': 'I ran out of time',
  'only-git/.git/HEAD': 'ref',
  'rob/main.go': 'package main\nfunc main() {}',
  'rob/bot.yaml': 'runner: docker',
  'index.html': 'what the course system adds',
};
const NAMES = ['=cmd', 'ada', 'ada.js', 'bo@2', 'damaged', 'empty', 'essay', 'only-git', 'rob'];

let room, cwd;

const command = (words, who = 'admin') => ludus(words, { cwd, env: room.envOf(who) });

async function openForm(context, kind, who = 'admin') {
  const address = `${room.url}/evaluations/new?game=fruitbots`;
  const page = await openPage(context, address, signedIn(room.url, room.tokens[who]));
  await page.getByRole('radio', { name: kind }).check();
  return page;
}

/** As from a file manager, so that a folder comes as one. */
async function drop(page, label, file) {
  const zone = page.getByRole('group', { name: label });
  await zone.scrollIntoViewIfNeeded();
  const { x, y } = await zone.boundingBox();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path.resolve(cwd, file)], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'])
    await session.send('Input.dispatchDragEvent', { type, x: x + 9, y: y + 9, data });
}

async function download(page, label) {
  const [saved] = await Promise.all([page.waitForEvent('download'), press(page, label)]);
  return readFileSync(await saved.path());
}

async function start(page) {
  await press(page, 'Start');
  await page.waitForURL(/evaluations\/(?!new)/);
  return page.url().split('/').at(-1);
}

const textsIn = (folder) =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true })
      .filter((file) => file.endsWith('.txt'))
      .map((file) => [file, readFileSync(path.join(folder, file), 'utf8')]),
  );

function send(who, files, game = 'fruitbots') {
  const form = new FormData();
  for (const [name, data] of Object.entries(files)) form.append('file', new Blob([data]), name);
  return room.call(who, `POST submissions?game=${game}`, form);
}

beforeAll(async () => {
  room = await openClassroom({
    LUDUS_MEMBER_BOTS: '2',
    LUDUS_MAX_CLASS_MB: '2',
    LUDUS_MAX_BOT_MB: '3',
  });
  const { tokens } = (await room.call('admin', 'POST tokens', { names: ['cy'] })).json;
  room.tokens.cy = tokens[0].token;
  const wrapped = Object.entries(CLASS).map(([name, data]) => [`class/${name}`, data]);
  cwd = tempFolder({
    ...Object.fromEntries(wrapped),
    'class.zip': zipOf({ ...Object.fromEntries(wrapped), 'class/empty/': '', '../out.js': '' }),
  });
  mkdirSync(path.join(cwd, 'class/empty'));
  execFileSync('tar', ['czf', 'class.tgz', 'class'], { cwd });
});

describe.runIf(hasBrowser)('a judging in the web app', () => {
  it.for(['class.zip', 'class'])(
    "gives the command's marks and feedback for %s",
    async (given, context) => {
      const { expect } = context;
      const page = await openForm(context, 'Judging');
      await press(page, 'Start');
      await page.getByText('Drop the class first').waitFor();
      await drop(page, 'Upload the class', given);
      await page.getByRole('checkbox', { name: 'go', exact: true }).check();
      const found = await page
        .getByRole('table', { name: 'Submissions' })
        .locator('.name')
        .allInnerTexts();
      expect(found).toEqual(expect.arrayContaining(NAMES));
      await page.getByRole('checkbox', { name: 'builtin:random' }).check();
      await page.getByLabel('Wins needed').fill('1');
      await page.getByLabel('Games', { exact: true }).fill('2');
      await page.getByText('Settings').click();
      await page.getByLabel('window', { exact: true }).fill('true, false');
      const id = await start(page);

      const judged = await command(
        `judge fruitbots --each ${given} --against builtin:random --need 1/2 --set window=true,false --skip-language go --csv`,
      );
      await page.getByText('finished', { exact: true }).waitFor();
      const marks = String(await download(page, 'Download marks'));
      expect(marks).toBe(judged.stdout);
      expect(marks).toMatch(/^empty,fail,.*it has no files$/m);
      expect(marks).toMatch(/^Zoë Ng_17_assignsubmission_file,(pass|fail),\d,\d,0,0,0,0/m);
      expect(marks).not.toMatch(/^rob/m);

      await command(`evaluations show ${id} --feedback ${id}`);
      const zipped = Object.entries(unzipSync(await download(page, 'Download feedback')));
      const feedback = Object.fromEntries(
        zipped.map(([name, data]) => [name, String(Buffer.from(data))]),
      );
      expect(feedback).toEqual(textsIn(path.join(cwd, id)));
      expect(feedback['ada.js/faults.txt']).toContain('oops');

      const visitor = await openPage(context, page.url());
      const shown = String(await download(visitor, 'Download marks'));
      expect(shown).toBe((await command(`evaluations show ${id} --csv`, 'nobody')).stdout);
      expect(shown).not.toContain('it has no files');
      expect(await visitor.getByText('Download feedback').count()).toBe(0);
    },
  );

  it("fails no student for the judge's own quota, as the command does not", async (context) => {
    const { expect } = context;
    const folder = tempFolder({ 'p.js': WANDERS, 'q.js': WANDERS, 'r.js': WANDERS });
    const page = await openForm(context, 'Judging', 'cy');
    await page.locator('input[webkitdirectory]').first().setInputFiles(folder);
    await page.getByText(/nobody was judged, as .*LUDUS_MEMBER_BOTS/).waitFor();
    await press(page, 'Start');
    await page.getByText('Drop the class first').waitFor();
    expect(
      await command(`judge fruitbots --each ${folder} --against builtin:random`, 'cy'),
    ).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/nobody was judged, as .*LUDUS_MEMBER_BOTS/),
    });
  });
});

describe("a class's upload", () => {
  const megabytes = (count) => Buffer.alloc(count * 2 ** 20);

  it.for([
    [{ 'bot.js': WANDERS }, 400, 'bot.js is neither a folder nor an archive'],
    [{ 'class.zip': zipOf(CLASS).subarray(0, 300) }, 400, 'the damaged archive "class.zip"'],
    [{ 'class.zip': zipOf({ 'readme.txt': '' }) }, 400, 'holds no submissions'],
    [{ 'class/../a.js': '', 'class/b.js': '' }, 400, "leads out of the class's folder"],
    [{ 'class.zip': megabytes(2.1) }, 413, 'LUDUS_MAX_CLASS_MB'],
    [{ 'class.zip': zipOf({ a: megabytes(1.5), b: megabytes(1.5) }) }, 413, 'LUDUS_MAX_CLASS_MB'],
  ])('is refused as a whole: %#', async ([files, status, detail]) => {
    expect((await send('admin', files)).json).toMatchObject({
      status,
      detail: expect.stringContaining(detail),
    });
  });

  it('finds in a tar.gz what it finds in a zip', async () => {
    const linesOf = async (name) =>
      (await send('admin', { [name]: readFileSync(path.join(cwd, name)) })).text.split('\n');
    const [zip, tar] = [await linesOf('class.zip'), await linesOf('class.tgz')];
    // Only the zip has the entry that leads out, which sorts first.
    expect(tar).toEqual([`{"total":${NAMES.length + 1}}`, ...zip.slice(2)]);
  });

  it("fails alone a submission that unpacks too large, and steps past a member's name", async () => {
    await send('cy', { 'class/p.js': WANDERS });
    const { text } = await send('admin', {
      'big.zip': zipOf({ a: megabytes(4) }),
      'p.js': WANDERS,
    });
    expect(text.trimEnd().split('\n').map(JSON.parse)).toEqual([
      { total: 2 },
      { name: 'big', problem: expect.stringContaining('LUDUS_MAX_BOT_MB') },
      { name: 'p', bot: 'submissions/2/p@1', language: 'javascript', needsToolchain: false },
    ]);
  });
});

describe.runIf(hasBrowser)('a tuning in the web app', () => {
  it("charts each parameter for its owner, and ends with the command's values", async (context) => {
    const { expect } = context;
    const page = await openForm(context, 'Tuning');
    await press(page, 'Start');
    await page.getByText('Choose or upload a bot that has parameters').waitFor();
    await drop(page, 'Upload a bot', FORAGER);
    await page.getByText('distance from 0 to 3, rarity from -1 to 3').waitFor();
    await page.getByText('Settings').click();
    await page.getByLabel('Matches of the search').fill('50');
    await page.getByLabel('Most matches').fill('4');
    const id = await start(page);
    await page.getByRole('link', { name: /^Comparison / }).waitFor();

    const tuned = await command('tune fruitbots forager --matches 50 --max-matches 4 --json');
    const { values, start: first, history, generations } = JSON.parse(tuned.stdout);
    expect(values).not.toEqual(first);
    expect(history.generations).toEqual(Array.from({ length: generations }, (_, at) => at + 1));
    for (const [name, value] of Object.entries(values)) {
      expect(history.values[name].at(-1)).toBe(value);
      const label = `How ${name} has moved from ${first[name]} to ${value}`;
      const line = page.getByRole('img', { name: label }).locator('[aria-label=line] path');
      expect((await line.getAttribute('d')).split('L').length).toBeGreaterThan(generations);
    }
    const { summary } = (await room.call('cy', `GET evaluations/${id}`)).json;
    expect(summary.tuning).toMatchObject({ generations, values: {} });
    expect(summary.tuning).not.toHaveProperty('history');
  });
});
