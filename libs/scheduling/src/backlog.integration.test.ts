import { STORES } from '#test/backends.ts';
import { conditionsFor } from '#test/games.ts';
import { insertPairings } from '#test/pairings.ts';
import { Hypotheses, readQuotas } from '@ludus/contracts';
import { Kinds } from '@ludus/evaluations';
import { Store, newBatchLease } from '@ludus/store';
import { afterAll, afterEach, beforeAll, describe, expect, it, vi } from 'vitest';
import { abilitiesOf } from '../../jobs/src/match-worker.ts';
import { loadBacklog } from './backlog.ts';
import { demandBySort } from './wanted-slots.ts';

const QUOTAS = readQuotas({ LUDUS_MEMBER_SLOT_SECONDS: '600' });
const worker = (slots, ...runners) => ({ ...abilitiesOf(['isolate', ...runners]), slots });
const ORDINARY = worker(2);
const WITH_C = worker(100, 'bubblewrap:c');
const BOTH = [ORDINARY, WITH_C];

describe.each(STORES.filter(({ available }) => available))('on $name', ({ locate }) => {
  let store;
  beforeAll(async () => (store = await Store.open(await locate())));
  afterAll(() => store.close());
  afterEach(async () => {
    for (const { number } of await store.evaluations.running())
      await store.evaluations.update(number, { status: 'cancelled' });
  });

  /** Bots are named after their languages or runners. The first meets each other one, at the pace given for that. */
  async function add(names, paces, { samples = 1200, kind = 'tournament', test, ...more } = {}) {
    const entrants = names.map((name) => ({
      ...{ name, bot: name, hash: '0'.repeat(64) },
      ...(['isolate', 'url'].includes(name)
        ? { runner: name }
        : { runner: 'process', language: name }),
    }));
    const conditions = conditionsFor({ game: 'fruitbots' });
    const number = await store.evaluations.add({
      id: crypto.randomUUID(),
      spec: { kind, seed: 1, seedRule: 'standard', conditions, entrants, seats: 2, test },
      ...{ planned: paces.length * samples * 2, cancelAt: null, idempotencyKey: null },
      ...{ requestHash: '', summary: {}, ...more },
    });
    const tables = paces.map((_, index) => [0, index + 1]);
    await insertPairings(store, number, tables, samples);
    const pairings = await store.pairings.all(number);
    for (const [index, sampleMs] of paces.entries())
      await store.pairings.update(pairings[index], { sampleMs });
    return { number, pairings };
  }

  const read = () => loadBacklog(store, new Kinds(), QUOTAS);

  /** For ordinary workers and then for process workers: the seconds of play, and the slots that are wanted. */
  async function demand(workers, now = undefined) {
    const all = Object.values(demandBySort(await read(), workers, now));
    return all.flatMap(({ seconds, wantedSlots }) =>
      [seconds, wantedSlots].map((figure) => Number(figure.toFixed(2))),
    );
  }

  it('divides one evaluation by its pairings, and keeps isolates in step with processes', async () => {
    await add(['isolate', 'isolate', 'isolate', 'c', 'c'], [100, 300, 1000, null]);
    expect(await demand(BOTH)).toEqual([480, 8, 2400, 40]);
    // Two slots take 1,200 s over the processes.
    expect(await demand([ORDINARY, worker(2, 'docker:c')])).toEqual([480, 0.4, 2400, 40]);
    expect(await demand([ORDINARY])).toEqual([0, 0, 2400, 40]);
    expect(demandBySort(await read(), BOTH)).toMatchObject({
      ordinary: { capableSlots: 102 },
      process: { capableSlots: 100 },
    });
  });

  it('leaves out what more of the same workers could not play, and what waits for it', async () => {
    await add(['isolate', 'isolate', 'c', 'java'], [100, 100, 100]);
    expect(await demand(BOTH)).toEqual([0, 0, 0, 0]);
    await add(['isolate', 'url'], [100]);
    expect(await demand(BOTH)).toEqual([0, 0, 0, 0]);
    expect(await demand([worker(2, 'url'), WITH_C])).toEqual([120, 2, 0, 0]);
    expect(await demand([ORDINARY, worker(2, 'url', 'docker:c')])).toEqual([0, 0, 120, 2]);
    expect(await demand([{ ...worker(2, 'url'), games: [] }, WITH_C])).toEqual([0, 0, 0, 0]);
  });

  it('wants workers before any has built a bot or timed a batch', async () => {
    const { number } = await add(['c'], [], { kind: 'build' });
    await store.leases.addCheck(number, { firstEntrant: 0 });
    expect(await demand([])).toEqual([0, 0, 2, 0.03]);

    const { pairings } = await add(['c', 'c'], [null]);
    expect(await demand([])).toEqual([0, 0, 122, 2.03]);
    await store.pairings.update(pairings[0], { nextSample: 1 });
    const lease = newBatchLease({ ...pairings[0], firstSample: 0, samples: 1 });
    await store.leases.save([{ ...lease, issued: 1, issuedAt: 5000 }]);
    expect(await demand(BOTH, 8000)).toEqual([0, 0, 3602, 60.03]);
  });

  it('wants no more slots than there are samples to play at once', async () => {
    await add(['c', 'c'], [3_600_000], { samples: 3 });
    await add(['isolate', 'isolate'], [60_000], { samples: 5, kind: 'tune', planned: 1000 });
    expect(await demand(BOTH)).toEqual([30_000, 5, 10_800, 3]);
  });

  it('wants no more slots for a comparison than it may run ahead', async () => {
    const test = Hypotheses.parse({});
    await add(['isolate', 'isolate'], [60_000], { samples: 5000, kind: 'compare', test });
    expect(await demand(BOTH)).toEqual([300_000, 250, 0, 0]);
  });

  it('counts leased samples, and not those that were dropped or set aside', async () => {
    const { number, pairings } = await add(['isolate', 'isolate', 'java'], [1000, 1000]);
    await store.pairings.update(pairings[0], { nextSample: 1200, samplesPlayed: 1000 });
    await store.leases.addBatch({ ...pairings[0], firstSample: 1000, samples: 120 });
    await store.pairings.update(pairings[1], { nextSample: 8, samples: 8 });
    await store.evaluations.update(number, { played: 2000, planned: 2240 });
    expect(await demand(BOTH)).toEqual([120, 2, 0, 0]);
    expect(await read()).toMatchObject({ matches: 240, seconds: 120 });
    await store.evaluations.update(number, { status: 'cancelled' });
    expect(await demand(BOTH)).toEqual([0, 0, 0, 0]);
  });

  it('wants a slot for each batch that a ladder has ordered, whatever else it waits for', async () => {
    const ladder = { samples: 0, kind: 'ladder' };
    const { number, pairings } = await add(['isolate', 'isolate', 'java'], [100, null], ladder);
    await store.leases.addCheck(number, { firstEntrant: 2, endEntrant: 3 });
    expect(await demand(BOTH)).toEqual([0, 0, 0, 0]);
    await store.pairings.update(pairings[0], { samples: 30, nextSample: 30 });
    for (const firstSample of [0, 10, 20])
      await store.leases.addBatch({ ...pairings[0], firstSample, samples: 10 });
    expect(await demand(BOTH)).toEqual([3, 3, 0, 0]);
  });

  it("counts a member's work up to the slot time that is left, in as many queries for any number", async () => {
    const queries = vi.spyOn(store.db.sql.getExecutor(), 'executeQuery');
    for (const owner of ['ann', 'ann', 'ann']) {
      await add(['isolate', 'isolate'], [1000], { owner });
      queries.mockClear();
      expect(await demand(BOTH)).toEqual([600, 10, 0, 0]);
      expect(queries).toHaveBeenCalledTimes(4);
    }
    await store.slotTime.charge(new Map([['ann', 700_000]]), QUOTAS, Date.now());
    await add(['c', 'c'], [100], { owner: 'bob' });
    expect(await demand(BOTH)).toEqual([0, 0, 120, 2]);
  });
});
