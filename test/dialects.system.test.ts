// Filler bots of both dialects, from the command and on a real server.

import { LudusClient } from '@ludus/client';
import { hasRules } from '@ludus/contracts';
import { beforeAll, expect, it } from 'vitest';
import { abilitiesOf } from '../libs/jobs/src/match-worker.ts';
import { ludus, ludusJson, startService } from './command.ts';
import { botFiles, tempFolder } from './files.ts';

const TOKEN = 'the-token';
const game = 'filler';

/** Plays twice, and then says "no move". It can read one dialect only. */
const onLine = (header, mine, columnFirst) => `
  let me, rows, box, left, moves = 0;
  function onLine(line) {
    if (line.startsWith('$$$')) me = ${mine}[line[10] - 1];
    else if (line.startsWith(${header})) rows = [];
    else if (/^\\d/.test(line)) rows.push(line.slice(4));
    else if (line.startsWith('Piece')) [box, left] = [[], parseInt(line.split(' ')[${columnFirst ? 2 : 1}])];
    else if (left > 0 && box.push(line) && --left === 0) {
      const cells = box.flatMap((row, y) => [...row].flatMap((c, x) => (c === '.' ? [] : [[y, x]])));
      for (let top = 0; moves < 2 && top < 15; top++) for (let side = 0; side < 20; side++) {
        const taken = cells.map(([y, x]) => rows[top + y]?.[side + x]).filter((c) => c !== '.');
        if (taken.length === 1 && me.includes(taken[0]) && ++moves)
          return ${columnFirst ? "side + ' ' + top" : "top + ' ' + side"};
      }
      return '0 0';
    }
  }`;
const asProcess = (source) => `${source}
  require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
    const answer = onLine(line);
    if (answer) console.log(answer);
  });`;

const EDU = onLine("'Anfield'", "['@a', '$s']", true);
const ORIGINAL = onLine("'Plateau'", "['O', 'X']", false);
const FILES = {
  'edu.js': asProcess(EDU),
  'original.js': asProcess(ORIGINAL),
  'secretive.js': asProcess(onLine("'Anf'", "'@a $s'.split(' ')", true)),
};

let client;
let remote;

beforeAll(async () => {
  const { url } = await startService('serve --jobs 2', {
    env: { LUDUS_ADMIN_TOKEN: TOKEN, LUDUS_SANDBOX: 'none' },
  });
  client = new LudusClient(url, TOKEN);
  remote = { env: { LUDUS_SERVER: url, LUDUS_TOKEN: TOKEN } };
  const upload = (files, settings = {}) =>
    client.uploadBot({ game, files: botFiles(files), settings });
  for (const [name, source] of Object.entries(FILES)) await upload({ [name]: source });
  await upload({ 'edu-isolate.js': EDU }, { runner: 'isolate' });
  await upload({ 'original-isolate.js': ORIGINAL }, { runner: 'isolate' });
});

async function finished(starting) {
  const { id } = await starting;
  await expect
    .poll(async () => (await client.getProgress(id)).status, { timeout: 60_000 })
    .toBe('finished');
  return client.getEvaluation(id);
}

const NO_FAULTS = { timeout: 0, memory: 0, crash: 0, illegal: 0 };

it.each([
  ['edu', {}, '01-edu'],
  ['edu-isolate', {}, '01-edu'],
  ['original', {}, undefined],
  ['original-isolate', { dialect: '01-edu' }, '01-edu'],
  ['secretive', { dialect: '01-edu' }, '01-edu'],
])('plays %s with the options %j, and counts its giving up', async (bot, options, dialect) => {
  const bots = [bot, 'builtin:centre'];
  const { id, spec, summary } = await finished(client.submit({ game, bots, options, matches: 2 }));
  expect(spec.conditions.options.dialect).toBe(dialect);
  expect(summary.standings.map(({ bot, gaveUp, faults }) => [bot, gaveUp, faults])).toEqual([
    ['centre', undefined, NO_FAULTS],
    [bot, 2, NO_FAULTS],
  ]);
  const [match] = (await client.listMatches(id, { limit: 1 })).items;
  expect(match.seats[0]).toMatchObject({ bot, gaveUp: true, fault: null });
});

it.each([
  [['edu', 'original'], {}, '"edu" is written for the dialect 01-edu and "original" for 42'],
  [['edu', 'secretive'], {}, 'If it is the same, set the option: --set dialect=01-edu'],
  [['edu', 'original'], { dialect: '01-edu' }, '"original" is written for the dialect 42, and'],
  [['edu', 'builtin:centre'], { dialect: '42' }, '"edu" is written for the dialect 01-edu, and'],
  [['edu', 'builtin:centre'], { dialect: 'edu' }, 'must be one of 42, 01-edu'],
])('refuses %j with the options %j', async (bots, options, reason) => {
  const [candidate, baseline] = bots;
  await expect(client.submit({ game, bots, options })).rejects.toThrow(reason);
  await expect(client.compare({ game, candidate, baseline, options })).rejects.toThrow(reason);
  await expect(client.ladders.create({ game, name: 'no', bots, options })).rejects.toThrow(reason);
  await expect(client.submitList({ game }, ndjsonOf({ bots, options }))).rejects.toThrow(reason);
});

async function* ndjsonOf(...lines) {
  for (const line of lines) yield Buffer.from(`${JSON.stringify(line)}\n`);
}

it('gives a list and a ladder one dialect', async () => {
  const [edu, original] = ['edu', 'original'].map((bot) => ({ bots: [bot, 'builtin:centre'] }));
  await expect(client.submitList({ game }, ndjsonOf(edu, original))).rejects.toThrow(
    'a list has one dialect',
  );
  const { summary } = await finished(client.submitList({ game }, ndjsonOf(edu)));
  expect(summary.standings[1]).toMatchObject({ bot: 'edu', gaveUp: 1, faults: NO_FAULTS });

  await client.ladders.create({ game, name: 'course', bots: ['edu'] });
  await expect(client.ladders.join('course', { bots: ['original'] })).rejects.toThrow(
    'these matches are played in 01-edu',
  );
});

it("fails only the submission that is not of the opponent's dialect", async () => {
  const { stdout } = await ludus(
    'judge filler original edu --against edu-isolate --need 1/1 --json',
    remote,
  );
  const [original, edu] = JSON.parse(stdout).verdicts;
  expect(original.problem).toContain('is written for the dialect 42');
  expect(edu).toMatchObject({ problem: null, gaveUp: 1, faults: NO_FAULTS });
});

it('keeps its matches from workers that lack the dialect', async () => {
  const rules = { game, rulesVersion: 1, options: { dialect: '01-edu' } };
  expect(hasRules({ runners: ['isolate'], games: ['filler@1'] }, rules)).toBe(false);
  expect(hasRules(abilitiesOf(['isolate']), rules)).toBe(true);
});

it('finds the dialect in the command too, and refuses a mix before it stores a bot', async () => {
  const here = { cwd: tempFolder(FILES), env: { LUDUS_SANDBOX: 'none' } };
  const mixed = await ludus('run filler edu.js original.js', here);
  expect([mixed.status, mixed.stderr]).toEqual([2, expect.stringContaining('play them apart')]);
  expect(await ludusJson('bots list', here)).toEqual({ bots: [] });

  const { dialect, match } = await ludusJson('bots check filler edu.js', here);
  expect([dialect, match.seats[0].gaveUp, match.seats[0].fault]).toEqual(['01-edu', true, null]);
  const alone = await ludus('run filler edu.js builtin:random --matches 2', here);
  expect(alone.stdout).toContain('filler, dialect 01-edu, seed 1: 2 matches');
});
