import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import type { BotFile } from '@ludus/contracts';

/** As a browser reads a script: UTF-8, unless a byte order mark says otherwise. */
export function textOf(file: BotFile): string {
  return legacyHookDecode(file.bytes, 'utf-8');
}
