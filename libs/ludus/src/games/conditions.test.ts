import { tempFolder } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { InputError } from '@ludus/contracts';
import path from 'node:path';
import { expect, it } from 'vitest';
import { conditionsRequest } from './conditions.ts';

const folder = tempFolder({
  mine: '\uFEFFo...x',
  ragged: 'O...\n..X\n',
  huge: '.'.repeat(2 ** 20 + 1),
});
const optionsOf = (...set) =>
  conditionsRequest(bundledGame('filler'), { set: Object.fromEntries(set) }).options;

it("sends a map file's text, and names and other options as typed", () => {
  expect(optionsOf(['Map', path.join(folder, 'mine')], ['scoring', 'cells'])).toEqual({
    Map: 'O...X\n',
    scoring: 'cells',
  });
  expect(optionsOf(['map', 'MAP01'])).toEqual({ map: 'MAP01' });
});

it.each([
  ['map03', /one of map00, map01, map02, or a file.*no such file/],
  ['.', /it is a folder/],
  ['huge', /limit of 1 MB/],
  ['ragged', /ragged: the map is ragged/],
])('refuses the map %s', (file, cause) => {
  const request = () => optionsOf(['map', path.join(folder, file)]);
  expect(request).toThrow(InputError);
  expect(request).toThrow(cause);
});
