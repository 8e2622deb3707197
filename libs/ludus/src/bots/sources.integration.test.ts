import { tempFolder, writeFiles } from '#test/files.ts';
import { repositoryAt, tempRepository } from '#test/git.ts';
import { readQuotas } from '@ludus/contracts';
import { canonicalFiles } from '@ludus/programs';
import { hash } from 'node:crypto';
import { chmodSync, existsSync, readFileSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { findSource, nameBots, splitName } from './sources.ts';

const START = process.cwd();
afterEach(() => {
  process.chdir(START);
  vi.unstubAllEnvs();
});

function enter(files, ...flags) {
  const repository = tempRepository(files, ...flags);
  process.chdir(repository.top);
  return repository;
}

const read = (text, settings = {}) => findSource(text).read(readQuotas(settings));
const filesOf = (text) =>
  Object.fromEntries(
    canonicalFiles(read(text).files).map(({ path, bytes }) => [path, bytes.toString()]),
  );
const originOf = (text) => read(text).origin;

/** Of every file below it, with those of git. */
const snapshotOf = (top) =>
  readdirSync(top, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => path.join(parentPath, name))
    .map((file) => [file, hash('sha1', readFileSync(file))]);

const pointerTo = (text) =>
  `version https://git-lfs.github.com/spec/v1\noid sha256:${hash('sha256', text)}\nsize ${text.length}\n`;

describe('git:REV:PATH', () => {
  it('has the files of a checkout, whatever git archive would make of them', () => {
    const { top, git, commit } = enter({
      '.gitattributes': 'hidden export-ignore\nstamp export-subst\n*.bat eol=crlf\n',
      'bot/hidden': 'kept',
      'bot/stamp': '$Format:%H$',
      'bot/run.bat': 'one\r\n',
      'bot/deep/é "x"\t.txt': 'odd',
      'bot/env/pyvenv.cfg': '',
      'bot/.DS_Store': '',
      'bots/other': '',
    });
    chmodSync('bot/stamp', 0o755);
    symlinkSync('hidden', 'bot/link');
    symlinkSync('deep', 'bot/to-folder');
    symlinkSync('nowhere', 'bot/broken');
    const old = commit();
    const onDisk = filesOf('bot');
    expect(Object.keys(onDisk)).toEqual(['deep/é "x"\t.txt', 'hidden', 'link', 'run.bat', 'stamp']);

    commit({ '.gitattributes': '', 'bot/hidden': 'newer' });
    writeFiles(top, { 'bot/staged': '' });
    git('add', 'bot/staged');
    git('config', 'core.splitIndex', 'true');
    writeFiles(top, { '.git/hooks/post-index-change': `#!/bin/sh\ntouch ${top}/hooked` });
    chmodSync('.git/hooks/post-index-change', 0o755);
    const before = snapshotOf(top);
    expect(filesOf('git:main~1:bot')).toEqual(onDisk);
    expect(originOf('git:main~1:bot')).toEqual({ commit: old });
    expect(snapshotOf(top)).toEqual(before);
  });

  it('reads a path from the working directory, and else from the top', () => {
    enter({ 'bot/a': 'top', 'sub/bot/a': 'sub', 'only/a': 'only' });
    process.chdir('sub');
    const found = ['bot', './bot/', '../bot', '/bot', 'only', 'sub/bot/a', path.resolve('bot')];
    expect(found.map((each) => filesOf(`git:main:${each}`).a)).toEqual(
      'sub sub top top only sub sub'.split(' '),
    );
    expect(filesOf('git:main:.')).toEqual({ 'bot/a': 'sub' });
    expect(Object.keys(filesOf('git:main:/'))).toHaveLength(3);
    // One that is new here must not be taken for its namesake at the top.
    writeFiles('.', { 'only/a': 'new' });
    expect(() => read('git:main:only')).toThrow('has no file or folder "sub/only" at "main"');
    expect(() => read('git:main:../..')).toThrow('leads out of the repository');
  });

  it('follows a link that is named, and refuses one that leads out of the bot', () => {
    const { commit } = enter({ 'v3/bot.js': 'three', 'leaky/bot.js': '' });
    symlinkSync('v3', 'current');
    symlinkSync('current/bot.js', 'best.js');
    symlinkSync('../v3/bot.js', 'leaky/shared.js');
    symlinkSync('loop', 'loop');
    const linked = commit();
    for (const text of ['current', 'best.js'])
      expect(originOf(text)).toEqual({ commit: linked, branch: 'main' });
    expect(filesOf('git:main:current')).toEqual({ 'bot.js': 'three' });
    expect(filesOf('git:main:best.js')).toEqual(filesOf('best.js'));
    for (const text of ['leaky', 'git:main:leaky'])
      expect(() => read(text)).toThrow("shared.js is a link that leads out of the bot's folder");
    expect(() => read('git:main:loop')).toThrow('has no file or folder');
  });

  it('takes a submodule at the commit that the revision names', () => {
    const library = tempRepository({ 'search.js': 'old' });
    const { top, git, commit } = enter({ 'bot/bot.js': '' });
    git('-c', 'protocol.file.allow=always', 'submodule', 'add', library.top, 'bot/lib');
    const pinned = commit();
    const onDisk = filesOf('bot');
    expect(originOf('bot')).toEqual({ commit: pinned, branch: 'main' });
    repositoryAt(`${top}/bot/lib`).commit({ 'search.js': 'new' });
    expect(originOf('bot').modified).toBe(true);
    expect(filesOf('git:main:bot')).toEqual(onDisk);
    expect(filesOf('git:main:bot/lib/search.js')).toEqual({ 'search.js': 'old' });
    git('submodule', 'deinit', '--force', 'bot/lib');
    expect(() => read('git:main:bot')).toThrow('the submodule "bot/lib" is not here');
  });

  it('refuses a pointer of Git LFS that no filter has replaced', () => {
    const { top, git, first } = enter({
      '.gitattributes': 'net filter=lfs',
      'bot/net': pointerTo('weights'),
    });
    expect(() => read('git:main:bot')).toThrow('"net" is only a pointer to a file in Git LFS');
    git('config', 'filter.lfs.smudge', 'printf weights');
    expect(filesOf('git:main:bot')).toEqual({ net: 'weights' });
    writeFiles(top, { 'bot/net': 'weights' });
    expect(originOf('bot')).toEqual({ commit: first, branch: 'main' });
  });

  it('takes options, patterns and shell text as text', () => {
    const odd = ['--output=x', '-p', ':(glob)*', ':!bot', '*', '$(touch x); `touch x`'];
    const { top, git } = enter({
      'bot/a': '',
      ...Object.fromEntries(odd.map((name) => [`${name}/a`, name])),
    });
    git('branch', '$(touch${IFS}x)');
    const before = snapshotOf(top);
    for (const name of odd) {
      expect(filesOf(splitName(`git:main:${name}`).text)).toEqual({ a: name });
      expect(originOf(name).modified).toBeUndefined();
    }
    expect(originOf('git:$(touch${IFS}x):bot').branch).toBe('$(touch${IFS}x)');
    for (const revision of ['--output=x', '-p', '--all', '^main', 'main..main', 'a; touch x'])
      expect(() => read(`git:${revision}:bot`)).toThrow(`has no revision "${revision}"`);
    for (const name of ['b*', 'bo?', ':/bot', '--help'])
      expect(() => read(`git:main:${name}`)).toThrow('has no file or folder');
    expect(snapshotOf(top)).toEqual(before);
  });

  it('says what is missing', () => {
    const { top, git, commit } = enter({ 'bot/a': '', 'bot/b': '' });
    expect(() => read('git:main')).toThrow('must have the form git:REV:PATH');
    expect(() => read('git:mian:bot')).toThrow(/has no revision "mian"$/);
    expect(() => read('git:main:bot', { LUDUS_MAX_BOT_FILES: '1' })).toThrow('MAX_BOT_FILES');
    commit();
    git('clone', '--depth', '1', `file://${top}`, 'shallow');
    process.chdir('shallow');
    expect(originOf('git:origin/main:bot').branch).toBe('origin/main');
    expect(() => read('git:HEAD~1:bot')).toThrow('It is a shallow clone');
    vi.stubEnv('PATH', tempFolder());
    expect(() => read('git:main:bot')).toThrow('git is not installed');
    expect(originOf('bot')).toBeUndefined();
    process.chdir(tempFolder());
    expect(() => read('git:main:bot')).toThrow('needs a git repository');
  });

  it('leaves its name to the working copy, and to a registered bot', () => {
    const { first } = enter({ 'bot/a': '', 'old/bot/a': '' });
    const namesOf = (texts, taken) => nameBots(texts.map(findSource), taken);
    expect(namesOf(['git:main:bot'])).toEqual(['bot']);
    expect(namesOf(['git:main:bot', './bot'])).toEqual(['main:bot', 'bot']);
    expect(namesOf(['git:main:bot'], ['bot'])).toEqual(['main:bot']);
    expect(namesOf(['git:HEAD:bot', `git:${first}:bot`])).toEqual([
      'HEAD:bot',
      `${first.slice(0, 7)}:bot`,
    ]);
  });
});

describe('a working copy', () => {
  const FILES = { '.gitignore': '*.o', 'bot/a': 'a', 'bot/b': 'b', other: '' };

  it.each(['sha1', 'sha256'])('has its commit and branch, with ids of %s', (format) => {
    const { top, git, first } = enter(FILES, `--object-format=${format}`);
    writeFiles(top, { other: 'edited', 'bot/.ludus/store': '', 'new/a': '' });
    for (const text of ['bot', 'bot/a'])
      expect(originOf(text)).toEqual({ commit: first, branch: 'main' });
    expect(originOf('new')).toBeUndefined();
    git('checkout', '--detach');
    process.chdir(START);
    expect(originOf(`${top}/bot`)).toEqual({ commit: first });
  });

  it.each([
    ['an edit that git is told to overlook', () => writeFiles('.', { 'bot/a': 'A' })],
    ['an ignored file', () => writeFiles('.', { 'bot/a.o': '' })],
    ['a missing file', () => rmSync('bot/b')],
  ])('is modified by %s', (_, change) => {
    const { git, first } = enter(FILES);
    git('update-index', '--assume-unchanged', 'bot/a');
    change();
    expect(originOf('bot')).toEqual({ commit: first, branch: 'main', modified: true });
  });

  it("runs nothing that its repository's configuration names", () => {
    const { top, git } = enter({ ...FILES, '.gitattributes': '* filter=own' });
    for (const key of ['core.fsmonitor', 'core.pager', 'filter.own.clean', 'filter.own.smudge'])
      git('config', key, `touch ${top}/ran; cat`);
    writeFiles(top, { 'bot/a': 'A' });
    expect(originOf('bot').modified).toBe(true);
    expect(existsSync('ran')).toBe(false);
  });
});
