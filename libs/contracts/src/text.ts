import { getBOMEncoding, legacyHookDecode } from '@exodus/bytes/encoding-lite.js';

/** As a browser reads a file: UTF-8, unless a byte order mark says otherwise. Bad bytes become U+FFFD. */
export const decodeText = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** The same for a file that comes in pieces, given its first. */
export const decoderFor = (head: Uint8Array) => new TextDecoder(getBOMEncoding(head) ?? 'utf-8');
