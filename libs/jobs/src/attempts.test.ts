import { conditionsFor } from '#test/games.ts';
import { expect, it } from 'vitest';
import { slotsFor } from './attempts.ts';
import { Semaphore } from './semaphore.ts';

const batch = (request, ...paces) => ({
  kind: 'batch',
  conditions: conditionsFor({ game: 'chess', ...request }),
  bots: paces.map((pace) => ({ pace })),
});

it('gives a match a slot for each core of its widest bot', () => {
  expect(slotsFor(batch({}, {}, {}), 8, 8)).toBe(1);
  expect(slotsFor(batch({ cores: 2 }, {}, { cores: 3 }), 8, 8)).toBe(3);
});

it('gives bots that watch the clock whole cores, however many slots there are', () => {
  expect(slotsFor(batch({}, {}, {}), 8, 2, true)).toBe(4);
  expect(slotsFor(batch({ cores: 2 }, {}, {}), 7, 4, true)).toBe(4);
});

it('lets in only as many widened jobs as fit, without a deadlock', async () => {
  const semaphore = new Semaphore(4);
  const entries = [0, 1, 2, 3].map(() => semaphore.enter(1));
  const playing = [];
  entries.forEach(
    (entry, job) => void Promise.resolve(entry.widen(2)).then(() => playing.push(job)),
  );
  await expect.poll(() => playing).toEqual([0, 1]);
  entries[0].leave();
  await expect.poll(() => playing).toEqual([0, 1, 2]);
});
