// What is alike in every sandbox is tried with `none`, which works on any machine.

import { tempFolder } from '#test/files.ts';
import { perlBot, processArena } from '#test/processes.ts';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';

function unconfined(buildFolder) {
  const made = processArena({ LUDUS_SANDBOX: 'none' }, buildFolder);
  onTestFinished(() => made.arena.close());
  return made;
}

const isolate = (eachLine) => ({
  'bot.yaml': 'runner: isolate',
  'bot.js': `const heights = Array(10).fill(0);
    let turn = 0;
    function onLine(line) {
      if (line > 9) return console.log('heard', line);
      heights[line]++, turn++;
      ${eachLine};
      const column = heights.findIndex((height, index) => index > 0 && height < 5);
      return heights[column]++, column;
    }`,
});

it('plays the same match whether its bots are processes, isolates or one of each', async () => {
  const { play } = unconfined();
  const [process, script] = [perlBot('', '$tell = 1'), isolate('')];
  const tables = [
    [process, process],
    [process, script],
    [script, script],
  ];
  const [first, ...others] = await Promise.all(tables.map((bots) => play(bots, { count: 2 })));
  const essence = (matches) =>
    matches.map(({ result, mine, theirs }) => [result, mine.log, theirs.log]);
  expect(first[0].mine.log).toMatch(/^heard 20\d\n$/);
  expect(others.map(essence)).toEqual([essence(first), essence(first)]);
});

it.each([
  ['timeout', 'for (;;);'],
  ['memory', 'for (const hoard = []; ; ) hoard.push(new Array(1e6).fill(1))'],
  ['crash', 'null.oops'],
])('gives an isolate that meets a process its own %s', async (kind, code) => {
  const request = { count: 2, moveMs: kind === 'timeout' ? 50 : 5000, memoryMb: 32 };
  const matches = await unconfined().play([isolate(`if (turn === 2) ${code}`), perlBot()], request);
  const faults = matches.map(({ mine, theirs }) => [mine.fault.kind, theirs.fault]);
  expect(faults).toEqual([
    [kind, null],
    [kind, null],
  ]);
});

it('gives each seat of each seed a LUDUS_SEED of its own, the same each time', async () => {
  const { play } = unconfined();
  const bot = perlBot('', 'print STDERR $ENV{LUDUS_SEED}');
  const seeds = async () =>
    (await play([bot, bot], { count: 4 })).map(({ mine }) => Number(mine.log));
  const first = await seeds();
  expect(new Set(first).size).toBe(4);
  expect(await seeds()).toEqual(first);
});

it('gives an isolate the random numbers of its own conditions, whatever it played before', async () => {
  const bots = [isolate('console.log(Math.random())'), perlBot()];
  const logIn = async ({ play }, keyed) => (await play(bots, { keyed }))[0].mine.log;
  const used = unconfined();
  const [plain, keyed] = [await logIn(used), await logIn(used, true)];
  expect(keyed).not.toBe(plain);
  expect(keyed).toBe(await logIn(unconfined(), true));
});

it('blames no bot for a sandbox that is lost once', async () => {
  const { play, doubts } = unconfined();
  const mark = path.join(tempFolder(), 'mark');
  const once = perlBot(`if ($turn == 2 && mkdir '${mark}') { kill 'KILL', getppid; exit }`);
  const [{ mine, theirs }] = await play([once, perlBot()]);
  expect([mine.fault, theirs.fault, doubts.length]).toEqual([null, null, 1]);
});

it('clears a doubtful fault only if the repeat comes to the same position', async () => {
  const { play } = unconfined();
  const quitter = (inRepeat) => {
    const mark = path.join(tempFolder(), 'mark');
    return perlBot(
      `kill 'KILL', $$ if $turn == 2 && mkdir '${mark}'`,
      `${inRepeat} if -e '${mark}'`,
    );
  };
  const [same] = await play([quitter('1'), perlBot()]);
  const [parted] = await play([quitter('$heights[1] = 5'), perlBot()]);
  expect([same.mine.fault, parted.mine.fault]).toMatchObject([null, { kind: 'crash', turn: 3 }]);
});

it('stops a match when told to, and leaves no process or folder', async () => {
  const { play, arena } = unconfined();
  const pidFile = path.join(tempFolder(), 'pid');
  const stop = new AbortController();
  const sleeper = perlBot(
    `open my $file, '>', '${pidFile}'; syswrite $file, "$$ $ENV{HOME}"; sleep 99`,
  );
  const playing = play([sleeper, perlBot()], { signal: stop.signal, moveMs: 100_000 });
  await expect.poll(() => existsSync(pidFile) && readFileSync(pidFile, 'utf8')).toBeTruthy();
  const [pid, home] = readFileSync(pidFile, 'utf8').split(' ');
  expect(home).toContain(tmpdir());
  stop.abort();
  await expect(playing).rejects.toThrow('aborted');
  await arena.close();
  expect(existsSync(home)).toBe(false);
  await expect
    .poll(() => {
      try {
        return process.kill(Number(pid), 0);
      } catch {
        return false;
      }
    })
    .toBe(false);
});

it('builds a version once, however many ask, and not again in a later run', async () => {
  const [builds, counter] = [tempFolder(), tempFolder()];
  const bot = (ending) => ({
    bot: perlBot(),
    'bot.yaml': `run: ./bot\nbuild: mktemp ${counter}/XXXXXX; ${ending}`,
  });
  const { check } = unconfined(builds);
  const outputs = await Promise.all([check(bot('true')), check(bot('true')), check(bot('true'))]);
  outputs.push(await unconfined(builds).check(bot('true')));
  expect(outputs).toEqual(
    readdirSync(counter).flatMap((name) => outputs.map(() => `${counter}/${name}\n`)),
  );

  for (let again = 0; again < 2; again++)
    await expect(check(bot('echo no luck; false'))).rejects.toThrow('no luck');
  expect(readdirSync(counter)).toHaveLength(2);
});
