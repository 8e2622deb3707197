import { IDLER, arenaWith } from '#test/arena.ts';
import { botFiles, tempFolder } from '#test/files.ts';
import { bundledGame, conditionsFor } from '#test/games.ts';
import { perlBot, processArena } from '#test/processes.ts';
import { launchOf, packBot } from '@ludus/programs';
import { spawnSync } from 'node:child_process';
import { statSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import which from 'which';
import { Arena } from '../arena.ts';
import { makeCellFolder, removeFolder } from '../sandbox/cell-folder.ts';

const MACH_O = Buffer.from('cffaedfe0c000001', 'hex');
const refusal = (message) => ({ code: 'invalid', message: expect.stringMatching(message) });

describe('an isolate', () => {
  it('that fails to load is refused, unless it only does so on some seeds', async () => {
    const { arena, conditions, hashes } = await arenaWith([
      `${IDLER}\ndocument.title = 'mine';`,
      `${IDLER} if (Math.random() < 0.5) throw 1;`,
    ]);
    await expect(arena.check(conditions, hashes[0])).rejects.toMatchObject(
      refusal(/cannot start.*document is not defined\n {2}bot\.js:2/),
    );
    await expect(arena.check(conditions, hashes[1])).resolves.toBe('');
  });

  it("that cannot move without the framework's page is refused, unless that code never runs", async () => {
    const draws = 'function draw() { $("body").append("x"); }';
    const { arena, conditions, hashes } = await arenaWith([
      `${draws}\nfunction make_move() { draw(); return PASS; }`,
      `${IDLER}\nfunction new_game() { Board.reset(); }`,
      `${draws} ${IDLER}`,
      `${draws} function make_move() { return mistyped; }`,
    ]);
    const check = (bot) => arena.check(conditions, hashes[bot]);
    await expect(check(0)).rejects.toMatchObject(refusal(/without \$.*\n {2}bot\.js:1/));
    await expect(check(1)).rejects.toMatchObject(refusal(/without Board/));
    expect([await check(2), await check(3)]).toEqual(['', '']);
  });

  it('that is taken for a body and returns nothing is refused', async () => {
    const files = botFiles({ 'gulpfile.js': 'function task() { return 1; }' });
    const { hash, bytes } = await packBot(bundledGame('criss-cross'), files, {});
    const arena = new Arena({ readPackage: async () => bytes });
    onTestFinished(() => arena.close());
    await expect(arena.check(conditionsFor({ game: 'criss-cross' }), hash)).rejects.toMatchObject(
      refusal(/no bot in "gulpfile.js"/),
    );
  });
});

describe('a process', () => {
  const { arena, check, play } = processArena({ LUDUS_SANDBOX: 'none' });
  afterAll(() => arena.close());

  it.each([
    [
      perlBot('', 'die "no book"'),
      /"bot" exited with status \d+ before it was sent anything\nno book/,
    ],
    ['#!/bin/sh\necho Built', /status 0 before .* "files" in bot.yaml\nBuilt/],
    [{ 'a.js': 'exports.choose = () => 1;' }, /"a.js" exited with status 0/],
    [{ 'bot.yaml': "build: printf '#!/absent' > a\nrun: ./a" }, /"\.\/a" cannot be run/],
  ])('that ends by itself is refused: %#', async (bot, message) => {
    await expect(check(bot)).rejects.toMatchObject(refusal(message));
  });

  it.each([
    ['crashes at its first move', perlBot('die')],
    ['fails on some seeds', perlBot('', `die if mkdir '${tempFolder()}/once'`)],
    ['leaves the playing to a child', perlBot('', 'exit if fork')],
  ])('that %s is admitted', async (_name, bot) => {
    await expect(check(bot)).resolves.toBe('');
  });

  it('that the system will not run has no fault counted, which its own words cannot bring about', async () => {
    const unrunnable = { 'bot.yaml': "build: printf '#!/absent' > a\nrun: ./a" };
    await expect(play([unrunnable, perlBot()])).rejects.toThrow('this machine did not start a bot');
    const liar = perlBot('print STDERR "error: cannot run ./bot\\n"; exit 127');
    const [{ mine }] = await play([liar, perlBot()]);
    expect(mine.fault.kind).toBe('crash');
  });
});

// A JVM is told to overlook the options that it lacks, so it would also overlook a misspelt one.
it.runIf(process.env.CI ?? which.sync('java', { nothrow: true }))(
  'starts Java with options that the JVM knows, and with nothing on stdout',
  async () => {
    const bot = await packBot(bundledGame('connect4'), botFiles({ 'a.jar': 'PK\x03\x04' }), {});
    const { limits } = conditionsFor({ game: 'connect4' });
    const [java, ...words] = launchOf(bot, bot.files, limits).command;
    const options = words.filter((word) => word.startsWith('-X') && !word.includes('Unrecognized'));
    const ended = spawnSync(java, [...options, '-XX:+PrintFlagsFinal', '-version'], {
      encoding: 'utf8',
    });
    expect(ended).toMatchObject({ status: 0, stdout: '' });
    expect(ended.stderr).toMatch(/ArchiveRelocationMode += 0 .*command line/);
  },
);

describe('a program that was compiled on macOS', () => {
  it('may be executed, and a Java class may not', async () => {
    const { root, bot } = await makeCellFolder(
      botFiles({ a: MACH_O, 'A.class': Buffer.from('cafebabe00000041', 'hex') }),
    );
    onTestFinished(() => removeFolder(root));
    const modes = ['a', 'A.class'].map((name) => statSync(path.join(bot, name)).mode & 0o777);
    expect(modes).toEqual([0o755, 0o644]);
  });

  it("is started there with no sandbox, and refused for Docker's Linux", async () => {
    const files = botFiles({ Makefile: '', 'a.c': 'int main() {}' });
    const pack = (settings) => packBot(bundledGame('connect4'), files, settings);
    const [usual, own] = [await pack({}), await pack({ run: './a' })];
    const built = [...files, ...botFiles({ a: MACH_O, 'liba.dylib': MACH_O })];
    const { limits } = conditionsFor({ game: 'connect4' });
    const platform = vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
    onTestFinished(() => platform.mockRestore());
    for (const bot of [usual, own])
      expect(launchOf(bot, built, limits, { name: 'none' }).command).toEqual(['./a']);
    expect(() => launchOf(own, built, limits, { name: 'docker' })).toThrow('is a macOS binary');
  });
});
