// A source reaches its compiler or interpreter byte for byte, unless that would refuse it for the way it was saved.

import { decodeText, type BotFile } from '@ludus/contracts';
import { isUtf8 } from 'node:buffer';
import { rawOf } from '../bots/files.ts';
import { interpreterOf, isHeader, isJar, languageOf } from './sources.ts';

const UTF8_MARK = '\xef\xbb\xbf';
const UTF16_MARK = /^(\xff\xfe|\xfe\xff)/;
/** PEP 263. */
const DECLARES_ENCODING = /^(.*\r?\n)?[ \t\f]*#.*?coding[:=]/;

const recoded = (bytes: Uint8Array) => rawOf(Buffer.from(decodeText(bytes)));
const withoutMark = (raw: string) =>
  raw.startsWith(UTF8_MARK) ? raw.slice(UTF8_MARK.length) : raw;
const withLineFeeds = (raw: string) => raw.replaceAll('\r\n', '\n');

/** The kernel takes neither a mark before `#!` nor a carriage return after it. */
const withPlainFirstLine = (raw: string) =>
  withoutMark(raw).startsWith('#!') ? withoutMark(raw).replace(/^([^\n]*)\r\n/, '$1\n') : raw;

function acceptable(file: BotFile): string {
  const given = rawOf(file.bytes);
  const isUtf16 = UTF16_MARK.test(given);
  const raw = isUtf16 ? recoded(file.bytes) : given;
  const isValid = isUtf16 || isUtf8(file.bytes);
  switch (languageOf(file)) {
    case 'python':
      if (DECLARES_ENCODING.test(withoutMark(raw))) return withPlainFirstLine(withoutMark(raw));
      return withPlainFirstLine(isValid ? raw : recoded(file.bytes));
    case 'rust':
    case 'go':
      return isValid ? raw : recoded(file.bytes);
    case 'java':
      // Its author's javac read it in the system's encoding, where ours is told UTF-8.
      return isValid ? withoutMark(raw) : rawOf(Buffer.from(withoutMark(raw)));
    case 'make':
      // A compiler that is called by its full path would miss the shims.
      return withLineFeeds(withoutMark(raw)).replace(
        /\/usr\/bin\/(?=(cc|gcc|clang|[cg]\+\+)(\s|\+|$))/g,
        '',
      );
    case 'executable': {
      const isShell = /sh$/.test(interpreterOf(file) ?? '');
      return isShell || /^[^\n]*\r\n/.test(raw)
        ? withLineFeeds(withoutMark(raw))
        : withoutMark(raw);
    }
    default:
      return withPlainFirstLine(raw);
  }
}

function isSource(file: BotFile): boolean {
  const language = languageOf(file);
  // A script may carry a binary payload.
  if (language === 'executable')
    return interpreterOf(file) !== undefined && !file.bytes.includes(0);
  return isHeader(file.path) || (language !== undefined && !isJar(file.path));
}

export const asAccepted = (file: BotFile): BotFile =>
  isSource(file) ? { path: file.path, bytes: Buffer.from(acceptable(file), 'latin1') } : file;
