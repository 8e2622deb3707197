import { tempFolder } from '#test/files.ts';
import { readFileSync, readdirSync, truncateSync, utimesSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { BuildCache } from './build-cache.ts';

const [ONE, TWO, THREE] = ['1', '2', '3'].map((digit) => digit.repeat(64));
const [OTHER, SHARED] = ['a', 'b'].map((digit) => digit.repeat(64));
const BUILD = { files: [], output: 'a warning' };
const erasing =
  (...erased) =>
  async (hashes) =>
    hashes.filter((hash) => erased.includes(hash));

it('keeps a build until the last package that has it is erased', async () => {
  const folder = tempFolder();
  const cache = new BuildCache(folder);
  await cache.write(SHARED, ONE, BUILD);
  await cache.write(OTHER, THREE, BUILD);
  expect(await cache.read(SHARED, TWO)).toEqual(BUILD);
  await cache.discardErased(erasing(ONE));
  expect(readdirSync(folder)).toEqual([OTHER, SHARED]);
  await cache.discardErased(erasing(TWO));
  expect(readdirSync(folder)).toEqual([OTHER]);
});

it('replaces or discards the builds that do not say whose they are', async () => {
  const folder = tempFolder({ [SHARED]: 'an earlier build', [OTHER]: 'another' });
  const cache = new BuildCache(folder);
  await cache.write(SHARED, ONE, BUILD);
  await cache.discardErased(erasing());
  expect([readdirSync(folder), await cache.read(SHARED, ONE)]).toEqual([[SHARED], BUILD]);
});

it("leaves a user's own files in its folder, when it discards and when it is full", async () => {
  const folder = tempFolder({ 'v1/mybot': 'mine', 'v2/build': '', big: '', [OTHER]: '' });
  for (const name of ['v2/build', 'big', OTHER]) {
    truncateSync(path.join(folder, name), 2 ** 30);
    utimesSync(path.join(folder, name), 0, 0);
  }
  const cache = new BuildCache(folder);
  await cache.write(SHARED, ONE, BUILD);
  expect(readdirSync(folder)).toEqual([SHARED, 'big', 'v1', 'v2']);
  await cache.discardErased(erasing(ONE));
  expect(readdirSync(folder)).toEqual(['big', 'v1', 'v2']);
});

it('hides a folder of its own making from git', async () => {
  const folder = path.join(tempFolder(), 'builds');
  await new BuildCache(folder).write(SHARED, ONE, BUILD);
  expect(readFileSync(path.join(folder, '.gitignore'), 'utf8')).toBe('*\n');
});
