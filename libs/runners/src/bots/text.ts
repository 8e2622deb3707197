import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { BotFile } from '@ludus/contracts';

/** Detection asks for a file's text several times in a row, and each would be another copy of a large file. */
const decoded = new WeakMap<Uint8Array, WeakRef<{ text: string }>>();

/** As a browser reads a script: UTF-8, unless a byte order mark says otherwise. */
export function textOf({ bytes }: BotFile): string {
  const known = decoded.get(bytes)?.deref() ?? { text: legacyHookDecode(bytes, 'utf-8') };
  decoded.set(bytes, new WeakRef(known));
  return known.text;
}
