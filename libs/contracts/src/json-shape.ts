import { enforceQuota, type Quotas } from './quotas.ts';

const isNested = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null;

/**
 * For a parsed document, before a schema sees it: a schema keeps an issue of about a kilobyte for each
 * value that is wrong. It goes level by level, since a recursive walk is what a deep document would break.
 */
export function enforceShape(document: unknown, quotas: Quotas): void {
  let values = 0;
  for (let level = [document].filter(isNested), depth = 1; level.length > 0; depth++) {
    enforceQuota(quotas, 'requestDepth', depth);
    const children = level.flatMap((value) => Object.values(value));
    enforceQuota(quotas, 'requestValues', (values += children.length));
    level = children.filter(isNested);
  }
}
