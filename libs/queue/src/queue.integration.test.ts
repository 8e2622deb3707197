import { QUEUES, freshRedis, hasRedis, recordingLogger, withRedis } from '#test/backends.ts';
import { cuttableLink, freePort } from '#test/ports.ts';
import { localRedis } from '#test/servers/local.ts';
import { describe, expect, it, onTestFinished } from 'vitest';
import { laneOf, openQueue } from './index.ts';

const limits = { moveMs: 1, memoryMb: 8, clockScale: 1, logKb: 0, replyKb: 1 };
const conditions = { game: 'any', rulesVersion: 1, options: {}, onIllegal: 'forfeit', limits };
const ticket = (lease, attempt = 1) => ({ kind: 'lease', evaluation: 'e', lease, attempt });
const job = (...args) => ({
  kind: 'check',
  ticket: ticket(...args),
  lane: 'isolate',
  conditions,
  bots: [],
  exposed: false,
});

async function open(url) {
  const queue = await openQueue(url, recordingLogger());
  onTestFinished(() => queue.close());
  return queue;
}

const stateOf = async (queue, lease) => (await queue.trace('isolate', [ticket(lease)]))[0].state;

/** A handler that keeps what it is given until it is released. */
function holder() {
  const held = { taken: [], release: undefined, handle: undefined };
  const released = new Promise((resolve) => (held.release = resolve));
  held.handle = (item) => held.taken.push(item) && released;
  return held;
}

describe.each(QUEUES)('$name', ({ available, locate }) => {
  const test = it.runIf(available);

  test('hands out jobs in order, once each, and no more at a time than asked', async () => {
    const queue = await open(await locate());
    await queue.addJobs([job('a'), job('b'), job('a'), job('a', 2)]);
    const held = holder();
    const consumer = queue.consumeJobs('isolate', 2, held.handle);
    await expect.poll(() => queue.depths()).toEqual({ waitingJobs: 1, activeJobs: 2, reports: 0 });
    held.release();
    await expect.poll(() => held.taken).toEqual([job('a'), job('b'), job('a', 2)]);
    await consumer.close();
  });

  test('holds a ticket from its job until its report has been handled', async () => {
    const queue = await open(await locate());
    expect(await stateOf(queue, 'a')).toBe('gone');
    await queue.addJobs([job('a')]);
    expect(await stateOf(queue, 'a')).toBe('waiting');

    const worker = queue.consumeJobs('isolate', 1, (taken) =>
      queue.addReport({
        kind: 'checked',
        ticket: taken.ticket,
        worker: 'w',
        problem: null,
        checks: [],
      }),
    );
    await expect.poll(() => queue.depths()).toEqual({ waitingJobs: 0, activeJobs: 0, reports: 1 });
    expect(await stateOf(queue, 'a')).toBe('reported');
    const keeper = queue.consumeReports(async () => undefined);
    await expect.poll(() => stateOf(queue, 'a')).toBe('gone');
    await Promise.all([worker.close(), keeper.close()]);
  });

  test('traces many attempts at once, each with its own claim', async () => {
    const queue = await open(await locate());
    await queue.addJobs([job('taken'), job('queued')]);
    const held = holder();
    const consumer = queue.consumeJobs('isolate', 1, held.handle);
    await expect.poll(() => held.taken).toHaveLength(1);
    const claim = { worker: 'w', stage: 'play', steps: 3 };
    await queue.claim(ticket('taken'), claim);
    expect(
      await queue.trace('isolate', [ticket('queued'), ticket('lost'), ticket('taken')]),
    ).toEqual([{ state: 'waiting' }, { state: 'gone' }, { state: 'active', claim }]);
    held.release();
    await consumer.close();
  });

  test('forgets a job whose handler failed, and one that was removed', async () => {
    const queue = await open(await locate());
    await queue.addJobs([job('removed'), job('failing')]);
    await queue.removeJobs('isolate', [ticket('removed')]);
    const seen = [];
    const consumer = queue.consumeJobs('isolate', 1, (taken) =>
      Promise.reject(new Error(String(seen.push(taken)))),
    );
    await expect.poll(() => stateOf(queue, 'failing')).toBe('gone');
    expect(seen).toEqual([job('failing')]);
    await consumer.close();
  });

  test('keeps lanes apart, and counts them together', async () => {
    const url = await locate();
    const queue = await open(url);
    const lane = laneOf({ runners: ['isolate', 'docker:c'], games: [], jobFormat: 2 });
    await queue.addJobs([job('a'), ...['b', 'c'].map((id) => ({ ...job(id), lane }))]);
    const held = holder();
    const consumer = queue.consumeJobs(lane, 1, held.handle);
    await expect.poll(() => held.taken).toMatchObject([{ ticket: ticket('b') }]);
    const onlooker = url ? await open(url) : queue;
    expect(await onlooker.depths()).toEqual({ waitingJobs: 2, activeJobs: 1, reports: 0 });

    const tickets = ['a', 'b', 'c'].map((id) => ticket(id));
    await onlooker.removeJobs(lane, tickets);
    expect(await onlooker.depths()).toEqual({ waitingJobs: 1, activeJobs: 1, reports: 0 });
    held.release();
    await consumer.close();
  });

  test('closes a consumer only when its job is done', async () => {
    const queue = await open(await locate());
    await queue.addJobs([job('a'), job('b')]);
    const events = [];
    const held = holder();
    const consumer = queue.consumeJobs('isolate', 1, (taken) =>
      held.handle(taken).then(() => events.push('done')),
    );
    await expect.poll(() => held.taken).toHaveLength(1);
    setTimeout(held.release, 100);
    await consumer.close();
    expect([events, (await queue.depths()).waitingJobs]).toEqual([['done'], 1]);
  });

  test('carries signals, and lists the workers that are there', async () => {
    const queue = await open(await locate());
    const heard = [];
    queue.onSignal((signal) => heard.push(signal));
    let changes = 0;
    queue.onChange(() => changes++);
    await expect.poll(() => queue.tellOfChange().then(() => changes)).toBeGreaterThan(0);
    await queue.signal({ kind: 'cancelled', evaluation: 'e' });
    await expect.poll(() => heard).toEqual([{ kind: 'cancelled', evaluation: 'e' }]);

    for (const name of ['stays', 'leaves', 'stays'])
      await queue.announce({ name, slots: 2, runners: ['isolate'] });
    await queue.withdraw('leaves');
    expect(await queue.workers()).toMatchObject([
      { name: 'stays', slots: 2, runners: ['isolate'] },
    ]);
  });
});

it.runIf(hasRedis)('hands out many small reports at a time, but few large ones', async () => {
  const queue = await open(await freshRedis());
  const results = [{ seed: 1, turns: 1, actionHash: '0', chanceHash: '0', seats: [] }];
  const add = (lease, replays) =>
    queue.addReport({
      kind: 'played',
      ticket: ticket(lease),
      worker: 'w',
      results,
      replays,
      playMs: 1,
    });
  for (let count = 0; count < 20; count++) await add(`small-${count}`, '');
  for (let count = 0; count < 4; count++) await add(`large-${count}`, 'a'.repeat(9 * 2 ** 20));
  const [done, held] = [[], new Set()];
  let mostLarge = 0;
  const consumer = queue.consumeReports(async (report) => {
    await new Promise((release) => held.add({ report, release }));
    done.push(report.ticket.lease);
  });
  await expect.poll(() => held.size).toBeGreaterThanOrEqual(22);
  await expect
    .poll(
      () => {
        mostLarge = Math.max(mostLarge, [...held].filter(({ report }) => report.replays).length);
        // One at a time, so that the consumer has every chance to take more.
        const [oldest] = held;
        held.delete(oldest);
        oldest?.release();
        return done.length;
      },
      { interval: 10 },
    )
    .toBe(24);
  expect(mostLarge).toBe(2);
  await consumer.close();
});

it('names a lane after a set of abilities and a job format', () => {
  const laneFor = (runners, jobFormat = 2) => laneOf({ runners, games: [], jobFormat });
  expect(laneFor(['isolate', 'docker:c'])).toBe(laneFor(['docker:c', 'isolate', 'docker:c']));
  expect(laneFor(['isolate', 'docker:c'])).not.toBe(laneFor(['isolate', 'docker:cpp']));
  expect(laneFor(['isolate'])).not.toBe(laneFor(['isolate'], 3));
});

it('says that Redis cannot be reached, without its password', async () => {
  const address = `127.0.0.1:${await freePort()}`;
  await expect(open(`redis://:hunter2@${address}`)).rejects.toThrow(
    `cannot use Redis at redis://${address}: connect ECONNREFUSED`,
  );
});

describe.runIf(hasRedis)('Redis alone', () => {
  it('fails while it is away, and works again afterwards', async () => {
    const link = await cuttableLink(await freshRedis());
    const queue = await open(link.url);
    link.cut();
    await expect(queue.addJobs([job('a')])).rejects.toThrow('cannot use Redis');
    await expect(stateOf(queue, 'a')).rejects.toThrow('cannot use Redis');
    await link.mend();
    await expect.poll(() => stateOf(queue, 'a')).toBe('gone');
    link.cut();
  });

  it('follows its address to a new primary once its server is a replica', async (context) => {
    const [old, promoted] = [await localRedis(), await localRedis()];
    context.skip(!old && !process.env.CI, 'redis-server is not installed');
    const link = await cuttableLink(old.url);
    onTestFinished(() => Promise.all([link.cut(), old.stop(), promoted.stop()]));
    const queue = await open(link.url);
    const taken = [];
    const consumer = queue.consumeJobs('isolate', 1, async (each) => void taken.push(each));
    await queue.addJobs([job('a')]);
    await expect.poll(() => taken).toEqual([job('a')]);

    link.redirect(promoted.url);
    await withRedis(old.url, (redis) => redis.replicaof('127.0.0.1', new URL(promoted.url).port));
    await expect.poll(() => queue.addJobs([job('b')]).then(() => 'added', String)).toBe('added');
    await expect.poll(() => taken).toEqual([job('a'), job('b')]);
    await consumer.close();
  });

  it('keeps nothing of a private queue that was closed', async () => {
    const url = await freshRedis();
    const queue = await openQueue(url, recordingLogger(), 'private');
    await queue.addJobs([job('a')]);
    await queue.close();
    expect(await withRedis(url, (redis) => redis.keys('*'))).toEqual([]);
  });
});
