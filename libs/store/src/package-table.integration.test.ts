import { STORES, readRows, runSql } from '#test/backends.ts';
import { createFirstSchema } from '#test/first-schema.ts';
import { inMemory } from '@ludus/contracts';
import { randomBytes } from 'node:crypto';
import { describe, expect, it, onTestFinished } from 'vitest';
import { PART_BYTES } from './package-table.ts';
import { Store } from './store.ts';

const SIZES = [1, PART_BYTES, PART_BYTES + 1, 2 * PART_BYTES, 3 * PART_BYTES + 7];

describe.for(STORES.filter(({ available }) => available))('packages in $name', ({ locate }) => {
  async function open(location) {
    const store = await Store.open(location);
    onTestFinished(() => store.close());
    return store;
  }

  it('come back whole, whether stored now or in one row by an earlier release', async () => {
    const location = await locate();
    await createFirstSchema(location);
    const all = SIZES.map((size) => randomBytes(size));
    for (const bytes of all) {
      const hex = bytes.toString('hex');
      const value = location.databaseUrl ? `'\\x${hex}'` : `x'${hex}'`;
      await runSql(location, `insert into packages values ('old ${bytes.length}', ${value})`);
    }
    const { packages } = await open(location);
    for (const bytes of all) {
      await packages.add(`new ${bytes.length}`, inMemory(bytes));
      for (const age of ['old', 'new']) {
        const { size, read } = await packages.open(`${age} ${bytes.length}`);
        expect(bytes.equals(await read(0, size))).toBe(true);
        expect(bytes.subarray(size >> 1).equals(await read(size >> 1, size))).toBe(true);
      }
    }
    const [{ longest }] = await readRows(
      location,
      'select max(length(bytes)) as longest from packages',
    );
    expect(longest).toBe(PART_BYTES);
  });

  it('leave no part behind when storing fails, or their row is deleted', async () => {
    const location = await locate();
    const store = await open(location);
    const content = inMemory(randomBytes(3 * PART_BYTES));
    const read = (start, end) =>
      start > PART_BYTES ? Promise.reject(new Error('cut')) : content.read(start, end);
    await expect(store.packages.add('cut', { ...content, read })).rejects.toThrow('cut');
    expect(await store.packages.open('cut')).toBeUndefined();

    await store.packages.add('whole', content);
    const reader = await store.packages.open('whole');
    await runSql(location, 'delete from packages');
    expect(await readRows(location, 'select part from package_parts')).toEqual([]);
    await expect(reader.read(0, reader.size)).rejects.toThrow('has just been deleted');
  });
});
