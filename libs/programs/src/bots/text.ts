import { decodeText, type BotFile } from '@ludus/contracts';

/** Detection asks for a file's text several times in a row, and each would be another copy of a large file. */
const decoded = new WeakMap<Uint8Array, WeakRef<{ text: string }>>();

export function textOf({ bytes }: BotFile): string {
  const known = decoded.get(bytes)?.deref() ?? { text: decodeText(bytes) };
  decoded.set(bytes, new WeakRef(known));
  return known.text;
}
