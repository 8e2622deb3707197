import { execFile } from 'node:child_process';
import { existsSync, readFileSync, rmSync } from 'node:fs';
import { promisify } from 'node:util';
import { describe, it } from 'vitest';
import { hasBrowser, openPage, signedIn } from './browser.ts';
import { botForm, callerOf } from './classroom.ts';
import { ludus, ludusJson, startService } from './command.ts';
import { tempFolder, writeFiles } from './files.ts';
import { tempRepository } from './git.ts';

const WEAK = 'function make_move() {\n  return PASS;\n}\n';
const STRONG = readFileSync(new URL('../examples/fruitbots/sweeper.js', import.meta.url), 'utf8');
const QUICK = '--jobs 1 --set size=small';

describe.concurrent('bots from git', () => {
  it('compares a working copy with a revision, and says what each was', async ({ expect }) => {
    const { top: cwd, git, first, commit } = tempRepository({ 'bot/bot.js': WEAK });
    git('checkout', '-b', 'idea');
    writeFiles(cwd, { 'bot/bot.js': STRONG });
    const short = first.slice(0, 7);
    const compare = `compare fruitbots ./bot git:main:bot --elo1 150 ${QUICK}`;
    const { stdout, status } = await ludus(`${compare} --note sweep`, { cwd });
    expect(status).toBe(0);
    expect(stdout).toContain('bot is stronger than main:bot.');
    expect(stdout).toContain(
      `bot       modified from ${short} on idea, "sweep"\nmain:bot  ${short} on main\n`,
    );

    // Committing it and rewording its note make no new version, and change no match.
    const second = commit();
    const again = await ludusJson(`${compare} --note reworded`, { cwd });
    expect(again.reused).toBeGreaterThanOrEqual(again.matches);
    expect(again.bots.map(({ bot, origin }) => [bot, origin])).toEqual([
      ['bot@1', { commit: second, branch: 'idea', note: 'reworded' }],
      ['main:bot@1', { commit: first, branch: 'main' }],
    ]);

    const { bots } = await ludusJson('bots add fruitbots bot copy=git:idea:bot --note both', {
      cwd,
    });
    expect(bots.map(({ hash, origin }) => [hash, origin.note])).toEqual([
      [again.bots[0].hash, 'reworded'],
      [again.bots[0].hash, 'both'],
    ]);
    expect(await ludus('run fruitbots bot@1 --note lost', { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--note goes with a version'),
    });
  });

  it('judges them, and keeps an old revision from becoming the latest version', async ({
    expect,
  }) => {
    const { top: cwd, first, commit } = tempRepository({ 'bot/bot.js': WEAK });
    commit({ 'bot/bot.js': STRONG });
    const judge = `judge fruitbots bot --against git:main~1:bot --need 1/2 ${QUICK} --note marked`;
    const { bots } = await ludusJson(judge, { cwd });
    expect(bots.map(({ bot, origin }) => [bot, origin.commit === first, origin.note])).toEqual([
      ['main~1:bot@1', true, undefined],
      ['bot@1', false, 'marked'],
    ]);
  });

  it('passes a gate at once for an unchanged bot, and fails a weaker one', async ({ expect }) => {
    const { top: cwd, git, commit } = tempRepository({ 'bot/bot.js': STRONG });
    git('checkout', '-b', 'change');
    commit({ 'README.md': 'Only words' });
    const gate = `gate fruitbots git:HEAD:bot git:main:bot ${QUICK}`;
    expect(await ludusJson(gate, { cwd })).toEqual({
      passed: true,
      verdict: 'unchanged',
      matches: 0,
      comparison: null,
    });
    for (const [flags, problem] of [
      ['--set size=nope', 'size'],
      ['--seats 7', 'seats'],
      ['--against typo', 'no file or folder "typo"'],
    ]) {
      const stderr = expect.stringContaining(problem);
      expect(await ludus(`${gate} ${flags}`, { cwd })).toMatchObject({ status: 2, stderr });
    }
    expect(existsSync(`${cwd}/.ludus`)).toBe(false);

    commit({ 'bot/bot.js': WEAK });
    const failed = await ludus(`${gate} --json`, { cwd });
    expect(failed.status).toBe(1);
    expect(JSON.parse(failed.stdout)).toMatchObject({
      passed: false,
      comparison: { verdict: 'not-stronger', elo0: -20, elo1: 0, baseline: 'main:bot' },
    });
    expect(await ludus(`${gate} --max-matches 2`, { cwd })).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('warning: there is no verdict'),
    });
    // The candidate takes the baseline's name, and must not become its own baseline.
    const own = await ludus(`gate fruitbots main:bot=bot main:bot --elo0 -150 ${QUICK}`, { cwd });
    expect(own).toMatchObject({ status: 1, stdout: expect.stringContaining('The gate fails.') });
  });

  it('gives a program the gate', async ({ expect }) => {
    const { top: cwd } = tempRepository({ 'bot/bot.js': STRONG });
    writeFiles(cwd, { 'bot/bot.js': WEAK });
    const script = `
      const { openLudus } = await import('${new URL('../dist/library.js', import.meta.url)}');
      const ludus = await openLudus({ jobs: 1 });
      for (const candidate of ['git:HEAD:bot', './bot']) {
        const request = { game: 'fruitbots', candidate, baseline: 'git:main:bot', elo0: -150 };
        const { passed, verdict } = await ludus.gate(request);
        console.log(passed, verdict);
      }`;
    const words = ['--input-type=module', '--eval', script];
    const env = { PATH: process.env.PATH };
    const { stdout } = await promisify(execFile)(process.execPath, words, { cwd, env });
    expect(stdout).toBe('true unchanged\nfalse not-stronger\n');
  });
});

it.concurrent('shows what differs between two versions', async ({ expect }) => {
  const settings = (value) => `parameters:\n  greed: { value: ${value}, min: 0, max: 9 }\n`;
  const cwd = tempFolder({
    'mine/bot.js': WEAK,
    'mine/bot.yaml': settings(1),
    'mine/book.bin': '\0one',
    'mine/notes.txt': 'same\n',
    'mine/gone.txt': 'gone\n',
  });
  await ludus('bots add fruitbots mine', { cwd });
  expect((await ludus('bots diff fruitbots mine', { cwd })).stderr).toContain('no earlier version');
  rmSync(`${cwd}/mine/gone.txt`);
  writeFiles(cwd, {
    'mine/bot.js': WEAK.replace('PASS;', 'TAKE; // \x1b[2J'),
    'mine/bot.yaml': settings(2),
    'mine/book.bin': '\0two',
    'mine/notes.txt': '\ufeffsame\r\n',
  });
  const { stdout } = await ludus('bots diff fruitbots mine', { cwd });
  expect(stdout).toMatch(/^From +mine@1\nTo +mine\n[^]*^parameters.greed +1 +2$/m);
  expect(stdout).toContain('book.bin was changed: a binary file');
  expect(stdout).toContain('-  return PASS;\n+  return TAKE; // \\u001b[2J\n');

  await ludus('bots add fruitbots mine', { cwd });
  const found = await ludusJson('bots diff fruitbots mine@latest', { cwd });
  expect(found).toMatchObject({
    from: { bot: 'mine@1' },
    to: { bot: 'mine@2' },
    settings: [{ name: 'parameters.greed', from: '1', to: '2' }],
    files: [
      { path: 'book.bin', change: 'changed', omitted: 'binary' },
      { path: 'bot.js' },
      { path: 'bot.yaml' },
      { change: 'removed', patch: '--- a/gone.txt\n+++ /dev/null\n@@ -1,1 +0,0 @@\n-gone\n' },
      { path: 'notes.txt', omitted: 'encoding' },
    ],
  });
});

it.concurrent(
  'keeps an origin private and harmless on a server, and erases it',
  async (context) => {
    const { expect, onTestFinished } = context;
    const tokens = { admin: 'the-admin' };
    const server = await startService('serve --jobs 1', {
      env: { LUDUS_ADMIN_TOKEN: tokens.admin },
    });
    onTestFinished(() => server.stop('SIGKILL'));
    const call = callerOf(server, tokens);
    const made = await call('admin', 'POST tokens', { names: ['ada', 'bo'] });
    for (const { name, token } of made.json.tokens) tokens[name] = token;
    const { top: cwd, git, first } = tempRepository({ 'bot/bot.js': WEAK });
    const as = (who) => ({ cwd, env: { LUDUS_SERVER: server.url, LUDUS_TOKEN: tokens[who] } });
    const [note, branch] = ['<img/src=x/onerror=alert(1)>\x1b[2Jplanted', '<b>planted\u202e\u009b'];
    const shown = ['<img/src=x/onerror=alert(1)>\\u001b[2Jplanted', '<b>planted\\u202e\\u009b'];
    git('checkout', '-b', branch);
    writeFiles(cwd, { 'bot/bot.js': STRONG });

    const compare = `compare fruitbots bot git:main:bot --max-matches 2 --note ${note}`;
    const { stdout } = await ludus(compare, as('ada'));
    const [, id] = /evaluation (\w+)/.exec(stdout);
    for (const text of [stdout, (await ludus('bots list', as('ada'))).stdout])
      for (const part of shown) expect(text).toContain(part);
    const origin = { commit: first, branch, modified: true, note };
    expect((await call('admin', 'GET bots/fruitbots/bot')).json.origin).toEqual(origin);

    // Not even one who has the same files sees it.
    await call('bo', 'POST bots', botForm('bos', STRONG));
    const secret = new RegExp(`planted|${first}`);
    for (const route of ['bots', 'bots/latest', 'bots/fruitbots/bot/versions', `evaluations/${id}`])
      for (const who of ['bo', 'visitor']) {
        const { status, text } = await call(who, `GET ${route}`);
        expect([status, secret.test(text)], `${who}: ${route}`).toEqual([200, false]);
      }
    expect(await ludus('bots diff fruitbots main:bot bos', as('bo'))).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringContaining("someone else's bot"),
    });
    await ludus(`report ${id} --html report.html`, as('ada'));
    expect(readFileSync(`${cwd}/report.html`, 'utf8')).not.toContain(first);
    for (const fields of [{ note: 'x'.repeat(501) }, { commit: 'main' }, { branch: 'main' }])
      expect((await call('bo', 'POST bots', botForm('bos', WEAK, fields))).status).toBe(400);

    if (hasBrowser) {
      const page = await openPage(context, server.url, signedIn(server.url, tokens.ada));
      for (const place of ['bots/fruitbots?name=bot', `evaluations/${id}`]) {
        await page.goto(`${server.url}/${place}`);
        for (const part of shown) await page.getByRole('definition').getByText(part).waitFor();
        expect(await page.locator('main img, main dd b').count()).toBe(0);
      }
    }

    await call('ada', 'DELETE bots/fruitbots/bot');
    for (const route of ['bots', `evaluations/${id}`])
      expect((await call('admin', `GET ${route}`)).text).not.toContain('planted');
  },
);
