import { expect, it, onTestFinished, vi } from 'vitest';
import { Claims } from './claims.ts';

it("tells of a long batch's first move, and of more only once its time is up", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const [told, ticket] = [[], {}];
  const claims = new Claims({ claim: async (_, { steps }) => told.push(steps) }, 'worker');
  await claims.begin({ ticket, limitMs: 9000 }, 'play');
  for (const ms of [0, 4000, 4000, 4000]) {
    vi.advanceTimersByTime(ms);
    claims.advance(ticket);
    await claims.flush();
  }
  expect(told).toEqual([0, 1, 2]);
});
