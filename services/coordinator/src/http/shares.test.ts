import { once } from 'node:events';
import { createServer } from 'node:http';
import { connect } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { endOf, trackConnections } from './connections.ts';
import { FairQueue } from './fair-queue.ts';
import { Ledger } from './ledger.ts';

const { signal } = new AbortController();

describe('a fair queue', () => {
  it('lets a whole class go between two long turns of one caller', async () => {
    vi.useFakeTimers({ toFake: ['performance'] });
    onTestFinished(() => vi.useRealTimers());
    const queue = new FairQueue({ total: 1, each: 1 });
    const order = [];
    const work = async (caller) => {
      const turn = await queue.take(caller, signal);
      order.push(caller);
      vi.advanceTimersByTime(caller === 'slow' ? 1000 : 10);
      turn.release();
    };
    await Promise.all(['slow', 'slow', 'slow', 'ada', 'ada', 'bo'].map(work));
    expect(order).toEqual(['slow', 'ada', 'bo', 'ada', 'slow', 'slow']);
  });

  it('refuses a request before its client would give up waiting', async () => {
    vi.useFakeTimers();
    onTestFinished(() => vi.useRealTimers());
    const queue = new FairQueue({ total: 1, each: 1 });
    const turn = await queue.take('ada', signal);
    const waiting = queue.take('bo', signal);
    vi.advanceTimersByTime(290_000);
    await expect(waiting).rejects.toMatchObject({ code: 'too-often' });
    expect(turn.isWanted()).toBe(false);
  });

  it('keeps to both limits, and forgets whoever has stopped waiting', async () => {
    const queue = new FairQueue({ total: 10, each: 6 });
    const [ada, bo] = [await queue.take('ada', signal, 6), await queue.take('bo', signal, 3)];
    const leaving = new AbortController();
    const overShare = queue.take('ada', leaving.signal, 1);
    expect([ada.isWanted(), bo.isWanted()]).toEqual([true, false]);
    leaving.abort(new Error('gone'));
    await expect(overShare).rejects.toThrow('gone');

    const admitted = vi.fn();
    void queue.take('cy', signal, 8).then(admitted);
    bo.release();
    bo.release();
    await nextTurn();
    expect([admitted.mock.calls.length, ada.isWanted()]).toEqual([0, true]);
    ada.release();
    await nextTurn();
    expect(admitted).toHaveBeenCalledOnce();
  });
});

it('a ledger makes room at the cost of whoever holds most', () => {
  const ledger = new Ledger({ total: 100, each: 50 });
  const evicted = [];
  const open = (caller, size) => ledger.open(caller, size, () => evicted.push([caller, size]));
  const [, , bo] = [open('ada', 20), open('ada', 30), open('bo', 40)];
  expect(open('ada', 1)).toBeUndefined();
  open('cy', 15);
  expect(evicted).toEqual([['ada', 30]]);
  bo.resize(70);
  expect(evicted.at(-1)).toEqual(['bo', 40]);
  expect(open('bo', 50)).toBeDefined();
  expect(evicted).toHaveLength(2);
});

it('closes a connection that sends many requests without waiting, and ends them all', async () => {
  const endings = [];
  const server = createServer((request) => endings.push(endOf(request)));
  trackConnections(server);
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  const socket = connect(server.address().port, '127.0.0.1').on('error', () => undefined);
  socket.write('GET / HTTP/1.1\r\nhost: ludus\r\n\r\n'.repeat(100));
  await vi.waitUntil(() => endings.length > 16 && endings.every(({ aborted }) => aborted));
  await expect.poll(() => socket.resume().closed).toBe(true);
});
