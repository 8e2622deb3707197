import { MatchQuery, allPages, type LudusApi, type Match } from '@ludus/contracts';
import { Readable } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import type * as z from 'zod';

export const StreamQuery = MatchQuery.omit({ limit: true });
export type StreamQuery = z.infer<typeof StreamQuery>;

/** Reads a page at a time, as fast as the client takes them. */
export async function streamMatches(
  api: LudusApi,
  evaluation: string,
  query: StreamQuery,
  header: string,
  format: (matches: readonly Match[]) => string,
): Promise<Readable> {
  const unbroken = query.unbroken ?? (await api.getProgress(evaluation)).status === 'running';
  const pages = allPages(
    (page) => api.listMatches(evaluation, { ...query, ...page, unbroken }),
    query.cursor,
  );
  // Before the status line is sent, so that a bad query is still an error.
  let page = await pages.next();
  async function* chunks() {
    yield header;
    for (; !page.done; page = await pages.next()) {
      yield format(page.value);
      // SQLite answers without yielding, and other requests are waiting.
      await nextTurn();
    }
  }
  return Readable.from(chunks(), { objectMode: false });
}
