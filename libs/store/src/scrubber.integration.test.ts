import { tempFolder } from '#test/files.ts';
import Libsql from 'libsql';
import { spawnSync } from 'node:child_process';
import { expect, it, onTestFinished } from 'vitest';
import { Store, sqliteFileIn } from './store.ts';

/** Some words are overwritten in a store of a few thousand pages, and SQLite has kept copies of them. */
async function openErased() {
  const dataFolder = tempFolder();
  const store = await Store.open({ dataFolder });
  onTestFinished(() => store.close());
  const file = sqliteFileIn(dataFolder);
  const other = new Libsql(file);
  // Keys in no order make it move rows. The blobs' pages look like a b-tree's but for their first four bytes.
  other.exec(`
    pragma secure_delete = on;
    create table words (id integer primary key, word text) without rowid;
    create table blobs (bytes blob);
    insert into words select value * 7919 % 20011, iif(value % 2, 'erased-', 'stays-') || hex(zeroblob(value % 40))
      from generate_series(1, 20000);
    insert into blobs select cast(replace(hex(zeroblob(50000)), '0', char(13)) as blob) from generate_series(1, 40);
    update words set word = '' where word like 'erased-%'`);
  const ask = (query) => other.prepare(query).raw().all();
  const contents = () =>
    JSON.stringify([ask('select * from words'), ask('select distinct hex(bytes) from blobs')]);
  // In another process, since closing the file here would release this one's locks on it.
  const holdsCopies = () => spawnSync('grep', ['-q', 'erased-', file, `${file}-wal`]).status === 0;
  return { store, other, ask, contents, holdsCopies };
}

it('clears the copies that secure_delete leaves, a part at a time, and changes no row', async () => {
  const { store, ask, contents, holdsCopies } = await openErased();
  const before = contents();
  expect(ask('pragma wal_checkpoint(truncate)')).toEqual([[0, 0, 0]]);
  expect(holdsCopies()).toBe(true);

  await store.scrubber.request();
  const stop = new AbortController();
  const running = store.scrubber.run(stop.signal);
  // A timer fires only if the scrubber lets go of the process.
  setTimeout(() => stop.abort());
  await running;
  const [[left, all]] = ask('select pages_left, page_count from scrubbing, pragma_page_count');
  expect([left > all / 2, left < all]).toEqual([true, true]);

  await store.scrubber.run();
  expect(holdsCopies()).toBe(false);
  expect([ask('pragma integrity_check'), contents() === before]).toEqual([[['ok']], true]);
});

it("does not wait for another's long read, and empties the log after it", async () => {
  const { store, other, ask, holdsCopies } = await openErased();
  other.exec('begin');
  ask('select count(*) from words');
  await store.scrubber.request();
  await store.scrubber.run();
  expect(holdsCopies()).toBe(true);
  other.exec('commit');
  await store.scrubber.run();
  expect(holdsCopies()).toBe(false);
});
