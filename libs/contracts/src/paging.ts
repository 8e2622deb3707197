import * as z from 'zod';

export const MAX_PAGE_SIZE = 1000;

/** PostgreSQL cannot hold a zero byte in text, nor compare text with one. */
export const textOfAtMost = (length: number) =>
  z
    .string()
    .max(length)
    .refine((text) => !text.includes('\0'), 'must not hold a zero byte');

export const Text = textOfAtMost(1000);

export const PageQuery = z.strictObject({
  cursor: Text.optional().describe('The `next` of the page before'),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(100),
});
export type PageQuery = z.infer<typeof PageQuery>;

export interface Page<Item> {
  items: Item[];
  next: string | null;
}

export function pageOf<Item extends z.ZodType>(item: Item) {
  return z.object({ items: z.array(item), next: z.string().nullable() });
}

export async function* allPages<Item>(
  fetchPage: (query: PageQuery) => Promise<Page<Item>>,
  from?: string,
): AsyncGenerator<Item[]> {
  let cursor = from;
  do {
    const page = await fetchPage({ cursor, limit: MAX_PAGE_SIZE });
    if (page.items.length > 0) yield page.items;
    cursor = page.next ?? undefined;
  } while (cursor);
}

export async function allItems<Item>(
  fetchPage: (query: PageQuery) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items = [];
  for await (const page of allPages(fetchPage)) items.push(...page);
  return items;
}
