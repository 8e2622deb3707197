import { STORES, runSql } from '#test/backends.ts';
import { tempFolder } from '#test/files.ts';
import { createFirstSchema } from '#test/first-schema.ts';
import { insertPairings } from '#test/pairings.ts';
import { allPages, inMemory } from '@ludus/contracts';
import { chmodSync, readFileSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { Store } from './store.ts';

const manifest = { language: 'javascript', protocol: 'any', runner: 'isolate', files: ['a.js'] };

async function open(location) {
  const store = await Store.open(location);
  onTestFinished(() => store.close());
  return store;
}

async function addEvaluation(store, id, idempotencyKey = null) {
  const spec = { conditions: { game: 'any' }, entrants: [] };
  const number = await store.evaluations.add({
    id,
    spec,
    planned: 4,
    cancelAt: null,
    idempotencyKey,
    requestHash: '',
    summary: {},
  });
  if (number !== undefined)
    await insertPairings(
      store,
      number,
      [
        [0, 1],
        [1, 2],
      ],
      1,
    );
  return number;
}

const seat = (rank, fault = null) => ({ rank, score: 0.5, fault, substitutions: 0 });
const result = (...seats) => ({
  seed: 2 ** 48 - 1,
  turns: 3,
  actionHash: '0123',
  chanceHash: '1e3',
  seats,
});
const batch = (evaluation, pairing, sample) => ({
  evaluation,
  pairing,
  members: [pairing, pairing + 1],
  firstSample: 0,
  worker: "o'neil",
  attempt: 1,
  samples: [sample],
  replayFile: Buffer.from([0, 255, pairing]),
});

describe.each(STORES)('$name', ({ available, locate }) => {
  const test = it.runIf(available);

  test('numbers versions without gaps, even when uploads race', async () => {
    const store = await open(await locate());
    const hashes = ['a', 'b', 'c', 'd', 'e'];
    for (const hash of hashes) await store.packages.add(hash, inMemory(Buffer.from(hash)));
    const added = await Promise.all(
      hashes.map((hash) => store.bots.addVersion('any', 'bot', hash, manifest)),
    );
    expect(added.map(({ version }) => version).sort()).toEqual([1, 2, 3, 4, 5]);
    const latest = await store.bots.find('any', { name: 'bot', version: 'latest' });
    expect(await store.bots.addVersion('any', 'bot', latest.hash, manifest)).toEqual(latest);
    expect((await store.bots.find('any', { name: 'bot', version: 'previous' })).version).toBe(4);
  });

  test('pages through any names in the order of their code points', async () => {
    const store = await open(await locate());
    const names = ["'; drop table packages; --", 'Zed', 'a/b@1', 'alpha', 'é🍒'];
    await store.packages.add('h', inMemory(Buffer.from('h')));
    for (const name of names.toReversed()) await store.bots.addVersion('any', name, 'h', manifest);
    const listed = [];
    for await (const page of allPages((query) => store.bots.list({ ...query, limit: 1 })))
      listed.push(page[0].name);
    expect(listed).toEqual(names);
  });

  test('inserts pairings together when only some have a pace', async () => {
    const store = await open(await locate());
    const number = await addEvaluation(store, 'one');
    const pairings = [null, 7, null].map((sampleMs, index) => ({
      pairing: 2 + index,
      members: [0, 2],
      samples: 1,
      setup: { seed: index },
      identity: `identity ${index}`,
      shift: 1,
      sampleMs,
    }));
    await store.pairings.insert(number, pairings);
    expect((await store.pairings.all(number)).slice(2)).toMatchObject(pairings);
  });

  test('gives results back whole, in schedule order, and filtered', async () => {
    const store = await open(await locate());
    const number = await addEvaluation(store, 'one');
    const crashed = result(
      seat(2, { kind: 'crash', turn: 1, message: 'a zero \0, half a pair \ud83c, a "quote" \\' }),
      seat(1),
    );
    await store.results.add(number, [
      batch(number, 1, [result(seat(1), seat(1)), result(seat(1), seat(2))]),
    ]);
    await store.results.add(number, [batch(number, 0, [crashed, crashed])]);

    const keys = async (query) =>
      (await store.results.list(number, { limit: 9, ...query })).map(
        ({ pairing, rotation }) => `${pairing}.${rotation}`,
      );
    expect((await store.results.list(number, { limit: 1 }))[0]).toMatchObject({
      ...crashed,
      worker: "o'neil",
      members: [0, 1],
    });
    expect(await keys({})).toEqual(['0.0', '0.1', '1.0', '1.1']);
    expect(await keys({ after: { pairing: 0, sample: 0, rotation: 1 } })).toEqual(['1.0', '1.1']);
    expect(await keys({ withFaults: true })).toEqual(['0.0', '0.1']);
    expect(await keys({ lostByEntrant: 1 })).toEqual(['0.1', '1.1']);
    expect([
      ...(await store.results.findReplayFile(number, { pairing: 1, sample: 0 })).file,
    ]).toEqual([0, 255, 1]);
  });

  test('refuses a match twice, and rolls the whole transaction back', async () => {
    const store = await open(await locate());
    const number = await addEvaluation(store, 'one');
    const sample = [result(seat(1), seat(1))];
    await store.results.add(number, [batch(number, 0, sample)]);
    const twice = store.withEvaluation('one', async (locked) => {
      await locked.evaluations.update(number, { played: 99 });
      await locked.results.add(number, [batch(number, 0, sample)]);
    });
    await expect(twice).rejects.toThrow(/unique/i);
    expect((await store.evaluations.find('id', 'one')).played).toBe(0);
  });

  test('lets one transaction at a time change an evaluation', async () => {
    const store = await open(await locate());
    await addEvaluation(store, 'one');
    const count = () =>
      store.withEvaluation('one', (locked, { number, played }) =>
        locked.evaluations.update(number, { played: played + 1 }),
      );
    await Promise.all(Array.from({ length: 20 }, count));
    expect((await store.evaluations.find('id', 'one')).played).toBe(20);
  });

  test('takes an idempotency key once', async () => {
    const store = await open(await locate());
    expect([
      await addEvaluation(store, 'one', 'key'),
      await addEvaluation(store, 'two', 'key'),
    ]).toEqual([1, undefined]);
  });

  test('deletes one evaluation and keeps the others', async () => {
    const store = await open(await locate());
    const numbers = [await addEvaluation(store, 'one'), await addEvaluation(store, 'two')];
    for (const number of numbers)
      await store.results.add(number, [batch(number, 0, [result(seat(1), seat(1))])]);
    await store.evaluations.delete(numbers[0]);
    const kept = await Promise.all(
      numbers.map((number) => store.results.findReplayFile(number, { pairing: 0, sample: 0 })),
    );
    expect(kept.map(Boolean)).toEqual([false, true]);
  });

  test('finds the leases of the first schema in the lane for isolates', async () => {
    const location = await locate();
    await createFirstSchema(location);
    await runSql(location, "insert into leases values (1, 'a', 0, 8, 4, 2, 0, 1, 5000)");
    expect(await (await open(location)).leases.all(1)).toMatchObject([
      { id: 'a', firstSample: 8, samples: 4, attempt: 2, issued: 1, lane: 'isolate' },
    ]);
  });

  test('opens again with what was stored, but not after a newer Ludus', async () => {
    const location = await locate();
    await addEvaluation(await open(location), 'one');
    expect(await (await open(location)).evaluations.find('id', 'one')).toMatchObject({
      planned: 4,
    });

    const upgrade =
      "insert into ludus_migrations values ('9999-future', '2100-01-01T00:00:00.000Z')";
    await runSql(location, upgrade);
    await expect(Store.open(location)).rejects.toThrow('written by a newer Ludus');
  });
});

it('keeps an SQLite store from other users, also one that was open to them', async () => {
  const dataFolder = path.join(tempFolder(), '.ludus');
  const modeOf = (file) => statSync(path.join(dataFolder, file)).mode & 0o777;
  await addEvaluation(await open({ dataFolder }), 'one');
  expect(['.', 'ludus.db', 'ludus.db-wal'].map(modeOf)).toEqual([0o700, 0o600, 0o600]);
  const files = ['ludus.db', 'ludus.db-wal', 'ludus.db-shm'];
  for (const file of files) chmodSync(path.join(dataFolder, file), 0o644);
  await open({ dataFolder });
  expect(files.map(modeOf)).toEqual([0o640, 0o640, 0o640]);
});

it("hides an SQLite store from git, but writes no .gitignore among a user's files", async () => {
  const [ours, theirs] = [tempFolder({ 'builds/a': '' }), tempFolder({ 'bot.js': '' })];
  for (const dataFolder of [ours, theirs]) await open({ dataFolder });
  expect(readFileSync(path.join(ours, '.gitignore'), 'utf8')).toBe(
    '/.gitignore\n/ludus.db*\n/builds/\n',
  );
  expect(readdirSync(theirs)).not.toContain('.gitignore');
});
