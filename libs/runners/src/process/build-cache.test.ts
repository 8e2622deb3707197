import { tempFolder } from '#test/files.ts';
import { readdirSync } from 'node:fs';
import { expect, it } from 'vitest';
import { BuildCache } from './build-cache.ts';

const [ONE, TWO, THREE] = ['1', '2', '3'].map((digit) => digit.repeat(64));
const BUILD = { files: [], output: 'a warning' };
const erasing =
  (...erased) =>
  async (hashes) =>
    hashes.filter((hash) => erased.includes(hash));

it('keeps a build until the last package that has it is erased', async () => {
  const folder = tempFolder();
  const cache = new BuildCache(folder);
  await cache.write('shared', ONE, BUILD);
  await cache.write('other', THREE, BUILD);
  expect(await cache.read('shared', TWO)).toEqual(BUILD);
  await cache.discardErased(erasing(ONE));
  expect(readdirSync(folder)).toEqual(['other', 'shared']);
  await cache.discardErased(erasing(TWO));
  expect(readdirSync(folder)).toEqual(['other']);
});

it('replaces or discards the builds that do not say whose they are', async () => {
  const folder = tempFolder({ wanted: 'an earlier build', unknown: 'another' });
  const cache = new BuildCache(folder);
  await cache.write('wanted', ONE, BUILD);
  await cache.discardErased(erasing());
  expect([readdirSync(folder), await cache.read('wanted', ONE)]).toEqual([['wanted'], BUILD]);
});
