import { GameCatalog } from '@ludus/games';
import { expect, it } from 'vitest';
import { packUrl } from './url-package.ts';

const pack = (settings) =>
  packUrl(new GameCatalog().findBundled('connect4'), new URL('http://127.0.0.1:5000'), settings);

it.each([
  ['seats', '1'],
  ['options', ['Hash=64']],
  ['dialect', '42'],
  ['clock', 'wall'],
  ['parameters', ['greed=1']],
])('refuses "%s" for a bot behind a URL, where it would have no effect', (key, value) => {
  expect(() => pack({ [key]: value })).toThrow(`"${key}" is not for a bot behind a URL`);
});

it('takes a name, a protocol and an alias', () => {
  const { manifest } = pack({ name: 'far', protocol: 'json-http', alias: 'me', run: undefined });
  expect(manifest).toMatchObject({ protocol: 'json-http', alias: 'me' });
});
