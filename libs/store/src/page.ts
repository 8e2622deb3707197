import type { Page } from '@ludus/contracts';
import { sql, type SelectQueryBuilder } from 'kysely';
import type { Tables } from './tables.ts';

/** `found` was queried with a limit one higher, which tells whether there is a further page. */
export function toPage<Item>(
  found: Item[],
  limit: number,
  cursorAfter: (last: Item) => string,
): Page<Item> {
  const items = found.slice(0, limit);
  const last = found.length > limit ? items.at(-1) : undefined;
  return { items, next: last === undefined ? null : cursorAfter(last) };
}

const PAGE_BYTES = 4 * 2 ** 20;

/** A page of a sorted query's rows, which ends early once the texts in `column` take a few megabytes. */
export async function loadPage<Table extends keyof Tables, Row, Item>(
  query: SelectQueryBuilder<Tables, Table, Row>,
  column: keyof Tables[Table] & string,
  limit: number,
  toItem: (row: Row) => Item,
  cursorAfter: (last: Item) => string,
): Promise<Page<Item>> {
  const sizes = await query
    .clearSelect()
    .select(sql<number>`octet_length(${sql.ref(column)})`.as('size'))
    .limit(limit)
    .$castTo<{ size: number }>()
    .execute();
  let bytes = 0;
  const last = sizes.findIndex(({ size }) => (bytes += size) >= PAGE_BYTES);
  const count = last < 0 ? limit : last + 1;
  const rows = (await query.limit(count + 1).execute()) as Row[];
  return toPage(rows.map(toItem), count, cursorAfter);
}
