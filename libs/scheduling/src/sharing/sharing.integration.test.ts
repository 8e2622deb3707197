import { botFiles } from '#test/files.ts';
import { never, openMortalCluster } from '#test/mortal-workers.ts';
import { SIZES } from '#test/stand-ins.ts';
import { Hypotheses, LadderRequest, readQuotas } from '@ludus/contracts';
import { Member, Repeats, createContext } from '@ludus/evaluations';
import { createStoredApi } from '@ludus/ludus';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, it, vi } from 'vitest';

const [SMALL, LARGE] = SIZES;
const IDLE = { slots: 0, schedulers: 0 };
const game = 'fruitbots';
const BUILTINS = ['builtin:random', 'builtin:nearest'];

// They mostly wait for turns to end. The suites take turns, since SQLite holds the one event loop, and
// on a busy machine connections to PostgreSQL would time out.
vi.setConfig({ maxConcurrency: 8 });

/** At most one worker. A bot's matches take the time that `upload` is given. */
async function openClass(context, size, { slots = 1, settings = {}, check, schedulers = 1 } = {}) {
  const quotas = readQuotas(settings);
  const options = { quotas, leaseMs: 500, turnMs: 1000, stuckMs: 3_600_000 };
  const cluster = await openMortalCluster(context, size, schedulers, options);
  const { store, queue } = cluster;
  const [paces, playing] = [new Map(), new Set()];
  async function before({ hashes, signal }) {
    const ms = Math.max(...hashes.map((hash) => paces.get(hash) ?? 0));
    if (ms === 0) return;
    playing.add(signal);
    await sleep(Math.min(ms, 2 ** 30), undefined, { signal }).finally(() => playing.delete(signal));
  }
  if (slots > 0) cluster.addMortal({ slots, before, check, heartbeatMs: 250 });

  async function member(name) {
    await store.accounts.open(name);
    const account = new Member(name, quotas);
    const api = createStoredApi(createContext(store, queue, quotas, { member: account }));
    async function upload(bot, ms = 0) {
      const files = botFiles({ 'bot.js': `function make_move() {} // ${bot}` });
      const { hash } = await api.uploadBot({ game, files, settings: { name: bot } });
      paces.set(hash, ms);
      return hash;
    }
    const run = async (bot, matches, more = {}) =>
      (await api.submit({ game, bots: [bot, BUILTINS[0]], matches, fresh: true, ...more })).id;
    return { api, upload, run, use: async () => (await account.describe(store)).quotas };
  }
  const waiting = async (id) => (await cluster.api.getProgress(id)).waiting ?? '';
  const untilPlaying = (count) => context.expect.poll(() => playing.size).toBe(count);
  const [ada, bob] = [await member('ada'), await member('bob')];
  return { ...cluster, quotas, ada, bob, paces, playing, untilPlaying, reasonOf: waiting };
}

describe.each(SIZES)('on $name', (size) => {
  const test = it.concurrent.runIf(size.available);

  test("takes the only slot from a member's sleepers, and plays their samples later", async (context) => {
    const { expect, ada, bob, paces, ...cluster } = await openClass(context, size, {
      schedulers: 2,
    });
    const hash = await ada.upload('sleeper', Infinity);
    const ids = [await ada.run('sleeper', 20), await ada.run('sleeper', 20)];
    await cluster.untilPlaying(1);
    await cluster.until(await bob.run(BUILTINS[1], 2), 'finished');

    await cluster.untilPlaying(1);
    paces.set(hash, 0);
    await cluster.until(await bob.run(BUILTINS[1], 2), 'finished');
    const digests = [];
    for (const id of [...ids, await ada.run('sleeper', 20)])
      digests.push((await cluster.summaryOf(id)).digest);
    expect(new Set(digests).size).toBe(1);
    expect([cluster.healed, cluster.receipts.includes('retry')]).toEqual([[], false]);
  });

  test('counts the time of matches that never end, and keeps it when they are deleted', async (context) => {
    const settings = { LUDUS_MEMBER_SLOT_SECONDS: '4' };
    const { expect, ada, bob, ...cluster } = await openClass(context, size, {
      slots: 2,
      settings,
      schedulers: 2,
    });
    await ada.upload('sleeper', Infinity);
    const startedAt = Date.now();
    const id = await ada.run('sleeper', 20);
    await expect.poll(() => cluster.reasonOf(id)).toMatch('LUDUS_MEMBER_SLOT_SECONDS');
    expect(cluster.playing.size).toBe(0);

    await ada.api.deleteEvaluation(id);
    const { used } = (await ada.use()).slotSeconds;
    expect(used).toBeGreaterThan(7.9);
    // Each second counts once, however many schedulers there are.
    expect(used).toBeLessThan((2 * (Date.now() - startedAt)) / 1000);
    const refusal = { code: 'conflict', message: expect.stringMatching('SLOT_SECONDS') };
    await expect(ada.run('sleeper', 2)).rejects.toMatchObject(refusal);
    await expect(ada.api.bots.check(game, 'sleeper')).rejects.toMatchObject(refusal);
    await cluster.until(await bob.run(BUILTINS[1], 2), 'finished');
  });

  test('renews slot time evenly over a day', async (context) => {
    const { expect, ada, store, quotas } = await openClass(context, size, IDLE);
    const charge = (seconds, hoursAgo) =>
      store.slotTime.charge(
        new Map([['ada', seconds * 1000]]),
        quotas,
        Date.now() - hoursAgo * 3.6e6,
      );
    await charge(1000, 48);
    await charge(43_200, 12);
    await charge(100, 6);
    expect((await ada.use()).slotSeconds.used).toBeCloseTo(21_700, -2);
  });

  test('makes a repeat give way, and plays it afterwards', async (context) => {
    const { expect, ada, bob, api, paces, store, ...cluster } = await openClass(context, size, {
      schedulers: 2,
    });
    const hash = await ada.upload('moody');
    const id = await ada.run('moody', 2);
    await cluster.until(id, 'finished');
    paces.set(hash, Infinity);
    const repeats = new Repeats(createContext(store, cluster.queue, cluster.quotas));
    const match = await api.getMatch(`${id}-0-0-0`);
    await repeats.request(match, 1, 'eve');
    await cluster.untilPlaying(1);
    paces.set(hash, 0);
    await cluster.until(await bob.run(BUILTINS[1], 2), 'finished');
    await expect.poll(() => store.repeats.latest(match.id, 1)).toMatchObject({ status: 'played' });
    expect((await store.slotTime.of(['eve']))[0].usedMs).toBeGreaterThan(1000);
  });

  if (size === LARGE)
    test("puts a ladder's builds on their members' accounts", async (context) => {
      const stuck = new Set();
      const check = async (_, hash) => (stuck.has(hash) ? never() : '');
      const { expect, ada, bob, api } = await openClass(context, size, { check });
      const bots = ['one', 'two', 'three'];
      for (const bot of bots) stuck.add(await ada.upload(bot));
      await bob.upload('honest');
      const request = { game, name: 'club', bots: [...bots, 'honest', BUILTINS[0]], budget: 4 };
      const { evaluation } = await api.ladders.create(LadderRequest.parse(request));
      await expect.poll(async () => (await api.getProgress(evaluation)).played).toBeGreaterThan(0);
      await expect.poll(async () => (await ada.use()).slotSeconds.used).toBeGreaterThan(3);
    });
});

describe('sharing', () => {
  const test = it.concurrent;

  test('finishes long matches of two owners on one slot, and says why one waits', async (context) => {
    const { expect, ada, bob, ...cluster } = await openClass(context, SMALL);
    await Promise.all([ada.upload('slow', 3000), bob.upload('slower', 3000)]);
    const first = await ada.run('slow', 2);
    await cluster.untilPlaying(1);
    const second = await bob.run('slower', 2);
    await expect.poll(() => cluster.reasonOf(second)).toMatch("its owner's share");
    for (const id of [first, second])
      expect(await cluster.until(id, 'finished')).toHaveProperty('waiting', null);
    expect(cluster.issued.some(({ ticket }) => ticket.attempt > 1)).toBe(true);
  });

  test('gives others the share of a ladder that only waits for a build', async (context) => {
    const stuck = new Set();
    const check = async (_, hash) => (stuck.has(hash) ? never() : '');
    const { expect, ada, bob, api, playing } = await openClass(context, SMALL, { slots: 5, check });
    stuck.add(await ada.upload('unbuilt'));
    await bob.upload('sleeper', Infinity);
    const request = { game, name: 'club', bots: ['unbuilt', BUILTINS[0]] };
    await api.ladders.create(LadderRequest.parse(request));
    await bob.run('sleeper', 100);
    await expect.poll(() => playing.size).toBe(4);
  });

  test('settles at equal shares for owners, however many evaluations each has', async (context) => {
    const { expect, ada, bob, store, ...cluster } = await openClass(context, SMALL, { slots: 6 });
    await Promise.all([ada.upload('sleeper', Infinity), bob.upload('dozer', Infinity)]);
    for (let count = 0; count < 3; count++) await ada.run('sleeper', 100);
    await cluster.untilPlaying(6);
    await bob.run('dozer', 100);
    async function playingOf(owner) {
      const own = (await store.evaluations.running()).filter((row) => row.owner === owner);
      const leases = await Promise.all(own.map(({ number }) => store.leases.all(number)));
      return leases.flat().filter(({ history }) => history?.includes('"playing"')).length;
    }
    await expect.poll(() => Promise.all(['ada', 'bob'].map(playingOf))).toEqual([3, 3]);
  });

  test("takes a slot for each usual amount of a member's memory, and gives way", async (context) => {
    const { expect, ada, bob, ...cluster } = await openClass(context, SMALL, { slots: 3 });
    await ada.upload('glutton', Infinity);
    const id = await ada.run('glutton', 100, { memoryMb: 1728, bots: ['glutton', 'glutton'] });
    await cluster.untilPlaying(1);
    await cluster.afterTick();
    const batches = cluster.issued.filter((job) => job.kind === 'batch');
    expect(batches).toMatchObject([{ slots: 3, ticket: { evaluation: id } }]);
    await cluster.until(await bob.run(BUILTINS[1], 2), 'finished');

    // It needs as much memory as before, and so as many slots.
    await cluster.untilPlaying(1);
    const its = cluster.issued.filter(
      (job) => job.kind === 'batch' && job.ticket.evaluation === id,
    );
    expect(its.at(-1)).toMatchObject({ slots: 3, ticket: { attempt: 2 } });
  });

  test("counts the memory of every seat that a member's bots can take", async (context) => {
    const { expect, ada, api, ...cluster } = await openClass(context, SMALL, {
      slots: 0,
    });
    const bots = [];
    for (const name of 'abcdefg') {
      const files = botFiles({ 'bot.py': `print('${name}')` });
      bots.push((await ada.api.uploadBot({ game: 'uno', files, settings: { name } })).name);
    }
    const table = (bots, more) => ({ game: 'uno', bots, seats: bots.length, matches: 7, ...more });
    const [candidate, baseline] = bots;
    const test = Hypotheses.parse({});
    for (const ask of [
      (api) => api.submit(table(bots)),
      (api) => api.submit(table(bots.slice(0, 2), { memoryMb: 1984 })),
      (api) => api.submit(table(bots.slice(0, 2), { seats: 7 })),
      (api) => api.compare({ game: 'uno', candidate, baseline, test, seats: 8 }),
    ])
      await expect(ask(ada.api)).rejects.toThrow('(LUDUS_MEMBER_MATCH_MB)');

    cluster.addMortal({ slots: 8, capabilities: ['isolate', 'bubblewrap:python'], check: never });
    const slotsOf = async (request) => {
      const { id } = await ada.api.submit(request);
      const job = await vi.waitUntil(
        () => cluster.issued.find(({ ticket }) => ticket.evaluation === id),
        90_000,
      );
      await api.cancel(id);
      return job.slots;
    };
    expect(await slotsOf(table(bots.slice(0, 6)))).toBe(3);
    expect(await slotsOf(table(bots, { memoryMb: 128 }))).toBe(1);
    expect(await slotsOf(table([candidate, BUILTINS[0]], { seats: 8 }))).toBe(2);
  });

  test("marks the others in an admin's judging while a member's bot sleeps", async (context) => {
    const { expect, ada, bob, api } = await openClass(context, SMALL);
    await Promise.all([ada.upload('a-sleeper', Infinity), bob.upload('honest')]);
    const need = { wins: 1, games: 40 };
    const bots = ['a-sleeper', 'honest'];
    const { id } = await api.judge({ game, bots, against: [BUILTINS[0]], need });
    await expect.poll(async () => (await api.getProgress(id)).played).toBe(40);
  });

  test.runIf(process.env.LUDUS_TEST_DEEP)(
    'marks a slow bot beside one that never ends',
    async (context) => {
      const { expect, ada, bob, api } = await openClass(context, SMALL);
      await Promise.all([
        ada.upload('a-sleeper', Infinity),
        bob.upload('slow', 2500),
        bob.upload('swift'),
      ]);
      const [need, bots] = [{ wins: 1, games: 2 }, ['a-sleeper', 'slow', 'swift']];
      const { id } = await api.judge({ game, bots, against: [BUILTINS[0]], need });
      await expect.poll(async () => (await api.getProgress(id)).played).toBe(4);
    },
  );

  test("rates a newcomer on an admin's ladder while a member's bot sleeps", async (context) => {
    const { expect, ada, bob, api, ...cluster } = await openClass(context, SMALL);
    await Promise.all([ada.upload('sleeper', Infinity), bob.upload('honest')]);
    const request = { game, name: 'club', bots: ['sleeper', BUILTINS[0]], budget: 20 };
    const { evaluation } = await api.ladders.create(LadderRequest.parse(request));
    await cluster.untilPlaying(1);
    await api.ladders.join('club', { bots: ['honest'] });
    await expect.poll(async () => (await api.getProgress(evaluation)).played).toBeGreaterThan(4);
    await cluster.until(await cluster.submit(2), 'finished');
  });

  test('says that an evaluation waits for a build', async (context) => {
    const { expect, ada, reasonOf } = await openClass(context, SMALL, { check: never });
    const id = await ada.run(BUILTINS[1], 2);
    await expect.poll(() => reasonOf(id)).toBe('its bots are being built');
  });

  test('frees a slot whose worker has missed the cancelling of its job', async (context) => {
    const { ada, store, untilPlaying } = await openClass(context, SMALL);
    await ada.upload('sleeper', Infinity);
    const id = await ada.run('sleeper', 2);
    await untilPlaying(1);
    await store.withEvaluation(id, (store, { number }) =>
      store.evaluations.update(number, { status: 'cancelled' }),
    );
    await untilPlaying(0);
  });

  test('charges a member for the workers that their match kills', async (context) => {
    const quotas = readQuotas({});
    const { expect, store, queue, ...cluster } = await openMortalCluster(context, SMALL, 1, {
      quotas,
    });
    cluster.addMortal({ before: ({ die }) => die() });
    const api = createStoredApi(
      createContext(store, queue, quotas, { member: new Member('ada', quotas) }),
    );
    await cluster.until((await api.submit({ game, bots: BUILTINS, matches: 2 })).id, 'failed');
    expect((await store.slotTime.of(['ada']))[0].usedMs).toBeGreaterThan(5 * 1_800_000);
  });
});

describe("a member's limits", () => {
  const map = ['O' + '.'.repeat(198) + 'X', ...Array(199).fill('.'.repeat(200))];

  it.for([
    ['MOVE_MS', { moveMs: 60_001 }],
    ['FIRST_MOVE_MS', { firstMoveMs: 60_001 }],
    ['THREADS', { threads: 257 }],
    ['LOG_KB', { logKb: 257 }],
    ['REPLY_KB', { replyKb: 2049 }],
    ['MATCH_LENGTH', { game: 'hive', options: { maxPlies: 2001 } }],
    ['MATCH_LENGTH', { game: 'poker', options: { hands: 2001 } }],
    ['OPTION_KB', { game: 'filler', options: { map: map.join('\n') } }],
  ])(
    'are capped by LUDUS_MEMBER_%s, in every kind of request',
    async ([setting, more], context) => {
      const { expect, ada, api } = await openClass(context, SMALL, IDLE);
      const { options, ...rest } = { game, ...more };
      const [bots, need] = [[BUILTINS[0], BUILTINS[0]], { wins: 1, games: 2 }];
      const sets = [{}, options ?? {}].map((options, label) => ({ label: `${label}`, options }));
      for (const ask of [
        (api) => api.submit({ ...rest, options, bots, matches: 2 }),
        (api) => api.judge({ ...rest, bots: [bots[0]], against: [bots[0]], need, sets }),
        (api) => api.submitList(rest, [Buffer.from(JSON.stringify({ bots, options }))]),
      ]) {
        await expect(ask(ada.api)).rejects.toThrow(`(LUDUS_MEMBER_${setting})`);
        await expect(ask(api)).resolves.toHaveProperty('id');
      }
    },
  );

  it("always admit a game's defaults", async (context) => {
    const settings = { LUDUS_MEMBER_MOVE_MS: '100', LUDUS_MEMBER_MATCH_LENGTH: '10' };
    const { expect, ada } = await openClass(context, SMALL, { ...IDLE, settings });
    await expect(ada.api.submit({ game: 'hive', bots: [], matches: 2 })).resolves.toHaveProperty(
      'id',
    );
  });
});
