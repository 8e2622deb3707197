import fc from 'fast-check';
import { expect, it } from 'vitest';
import { makeBotReference, parseBotReference, tellApart } from './bots.ts';

it.each([
  ['mine', 'mine', 'latest'],
  ['mine@3', 'mine', 3],
  ['mine@previous', 'mine', 'previous'],
  ['me@example.org', 'me@example.org', 'latest'],
])('reads the reference %s', (text, name, version) => {
  expect(parseBotReference(text)).toEqual({ name, version });
});

it('reads back any reference that it made', () => {
  fc.assert(
    fc.property(fc.string({ minLength: 1 }), fc.nat(1e6), (name, version) => {
      expect(parseBotReference(makeBotReference({ name, version }))).toEqual({ name, version });
    }),
  );
});

it('lengthens only the names that clash', () => {
  expect(
    tellApart([
      ['bot', 'a/bot'],
      ['bot', 'b/bot'],
      ['other', 'c/other'],
    ]),
  ).toEqual(['a/bot', 'b/bot', 'other']);
});

it('always ends with names that differ', () => {
  const name = fc.constantFrom('a', 'b', 'a-2', 'a-3');
  fc.assert(
    fc.property(fc.array(fc.array(name, { minLength: 1, maxLength: 3 })), (candidates) => {
      expect(new Set(tellApart(candidates)).size).toBe(candidates.length);
    }),
  );
});
