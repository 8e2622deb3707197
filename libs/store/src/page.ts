import type { Page } from '@ludus/contracts';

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
