import { decodeText } from '@ludus/contracts';
import { closeSync, openSync, readSync } from 'node:fs';

const MAX_BYTES = 2 ** 20;

export const CAUSES: Record<string, string> = {
  ENOENT: 'there is no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission is denied',
};

/** The text of a file that a game option names. It may be a pipe, whose size is not known before. */
export function readOptionFile(file: string): { text: string } | { problem: string } {
  const bytes = Buffer.allocUnsafe(MAX_BYTES + 1);
  let length = 0;
  try {
    const descriptor = openSync(file, 'r');
    try {
      let read;
      do length += read = readSync(descriptor, bytes, length, bytes.length - length, null);
      while (read > 0);
    } finally {
      closeSync(descriptor);
    }
  } catch (error) {
    const { code = '', message } = error as NodeJS.ErrnoException;
    return { problem: CAUSES[code] ?? message };
  }
  if (length > MAX_BYTES) return { problem: 'it is over the limit of 1 MB' };
  return { text: decodeText(bytes.subarray(0, length)) };
}
