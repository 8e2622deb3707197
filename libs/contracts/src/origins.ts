// Where a version came from. It is no part of the content, so no hash, seed or reuse depends on it.

import * as z from 'zod';
import { textOfAtMost } from './paging.ts';

export const GIT_PREFIX = 'git:';
export const MAX_NOTE_LENGTH = 500;
export const MAX_BRANCH_LENGTH = 255;

/** One line, so that a commit's whole message can be given. */
export const Note = z
  .string()
  .overwrite((text) => text.replace(/\s+/g, ' ').trim())
  .pipe(textOfAtMost(MAX_NOTE_LENGTH));

export const CommitId = z
  .string()
  .regex(/^([0-9a-f]{40}|[0-9a-f]{64})$/, "must be a commit's whole id, in lower case");

export const Origin = z.object({
  commit: CommitId.optional(),
  branch: textOfAtMost(MAX_BRANCH_LENGTH).optional(),
  modified: z.literal(true).optional().describe('Its files are not those of that commit'),
  note: Note.optional(),
});
export type Origin = z.infer<typeof Origin>;

/**
 * For content that comes again. A new note replaces the old one. The first commit that has these very files stays,
 * since every later commit that leaves the bot alone has them too.
 */
export function mergeOrigins(known: Origin = {}, given: Origin = {}): Origin | undefined {
  const isExact = ({ commit, modified }: Origin) => commit !== undefined && !modified;
  const isBetter = known.commit === undefined || (isExact(given) && !isExact(known));
  const { commit, branch, modified } = isBetter ? given : known;
  const note = [given.note, known.note].find(Boolean);
  if (!commit && !note) return undefined;
  return {
    ...(commit && { commit, ...(branch && { branch }), ...(modified && { modified }) }),
    ...(note && { note }),
  };
}
