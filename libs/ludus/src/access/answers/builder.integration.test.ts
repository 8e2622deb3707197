import { expect, it } from 'vitest';
import { SHOWN, builder, listOf } from './builder.ts';

it('leaves out what is stored and has no rule, at any depth', () => {
  const show = builder({ id: SHOWN, seats: listOf(builder({ bot: SHOWN })) });
  const stored = { id: 1, key: 'secret', seats: [{ bot: 'mine', constructor: 'secret' }] };
  expect(show(stored)).toStrictEqual({ id: 1, seats: [{ bot: 'mine' }] });
});

it('asks a rule about each value, and keeps a null', () => {
  const show = builder({ seed: (seed, isOwner) => (isOwner ? seed : undefined) });
  expect(show({ seed: 0 }, true)).toStrictEqual({ seed: 0 });
  expect(show({ seed: 0 }, false)).toStrictEqual({});
  expect(show({ seed: null }, false)).toStrictEqual({ seed: null });
});
