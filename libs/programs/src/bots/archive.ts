// Reads zip and tar archives entry by entry. Nothing is ever unpacked onto a disk.

import {
  InputError,
  ServiceError,
  messageOf,
  quotaError,
  type PackageBytes,
  type Quotas,
} from '@ludus/contracts';
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { Readable, pipeline, type Writable } from 'node:stream';
import { crc32, createGunzip } from 'node:zlib';
import { piecesOf } from './package-reader.ts';

export interface Archive {
  readonly name: string;
  /** At least its first `HEAD_BYTES`. */
  readonly head: Uint8Array;
  /** Its bytes, where they are on disk, or a way to read them. */
  readonly content: Uint8Array | string | PackageBytes;
}

export interface ArchiveEntry {
  /** As the archive has it, but for backslashes: it may lead anywhere. */
  readonly path: string;
  readonly kind: 'file' | 'folder' | 'link' | 'device';
  /** `read` fails rather than give more. */
  readonly size: number;
  /** Only until the next entry is asked for. */
  read(): Promise<Uint8Array>;
}

export const HEAD_BYTES = 512;
const ARCHIVE_ENDING = /\.(zip|tar|tgz|rar|7z|t[bx]z2?|(tar\.)?(gz|bz2|xz|zst))$/i;

const SIGNATURES = {
  zip: /^504b(0304|0506)/,
  gzip: /^1f8b/,
  tar: /^.{514}7573746172(00|20)/,
  RAR: /^526172211a07/,
  '7z': /^377abcaf271c/,
  bzip2: /^425a683.314159/,
  xz: /^fd377a585a00/,
  Zstandard: /^28b52ffd/,
};

function formatOf(head: Uint8Array): string | undefined {
  const hex = Buffer.from(head.subarray(0, HEAD_BYTES)).toString('hex');
  return Object.entries(SIGNATURES).find(([, signature]) => signature.test(hex))?.[0];
}

/** A jar is a zip file, but one that runs as it is. */
export function isArchive(name: string, head: Uint8Array): boolean {
  return ARCHIVE_ENDING.test(name) || (formatOf(head) !== undefined && !/\.jar$/i.test(name));
}

/** Without the second copy that joining the chunks would make. Both readers hold an entry to its `size`. */
async function collect(chunks: AsyncIterable<Uint8Array>, size: number): Promise<Uint8Array> {
  const bytes = Buffer.alloc(size);
  let filled = 0;
  for await (const chunk of chunks) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  return bytes.subarray(0, filled);
}

const UTF8_FLAG = 0x800;
const ZIP_LINK_MODE = 0o12;

function streamOf(content: Archive['content']): Readable {
  if (typeof content === 'string') return createReadStream(content);
  return Readable.from(content instanceof Uint8Array ? [content] : piecesOf(content));
}

async function openZip(content: Archive['content']) {
  const { default: yauzl } = await import('yauzl');
  // Left to decode names, yauzl gives up on the whole archive at the first bad one.
  const options = { decodeStrings: false };
  if (typeof content === 'string') return yauzl.openPromise(content, options);
  if (content instanceof Uint8Array) {
    const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
    return yauzl.fromBufferPromise(bytes, options);
  }
  // A damaged archive may point past its own end.
  const readRange = (start: number, end: number) =>
    Readable.from(piecesOf(content, start, Math.min(end, content.size)), { objectMode: false });
  const reader = new (class extends yauzl.RandomAccessReader {
    override _readStreamForRange = readRange;
  })();
  return yauzl.fromRandomAccessReaderPromise(reader, content.size, options);
}

async function* zipEntries({ content }: Archive): AsyncIterable<ArchiveEntry> {
  const { default: yauzl } = await import('yauzl');
  const zip = await openZip(content);
  for await (const entry of zip.eachEntry()) {
    const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
    // macOS writes UTF-8 and does not say so.
    const flags = generalPurposeBitFlag | (isUtf8(fileNameRaw) ? UTF8_FLAG : 0);
    const path = yauzl.getFileNameLowLevel(flags, fileNameRaw, extraFields, false);
    const isLink = entry.externalFileAttributes >>> 28 === ZIP_LINK_MODE;
    yield {
      path,
      kind: isLink ? 'link' : path.endsWith('/') ? 'folder' : 'file',
      size: entry.uncompressedSize,
      async read() {
        if (entry.isEncrypted()) throw new Error('it needs a password');
        const bytes = await collect(await zip.openReadStreamPromise(entry), entry.uncompressedSize);
        if (crc32(bytes) !== entry.crc32) throw new Error('it is damaged (its checksum is wrong)');
        return bytes;
      },
    };
  }
}

const TAR_KINDS: Readonly<Record<string, ArchiveEntry['kind']>> = {
  file: 'file',
  'contiguous-file': 'file',
  directory: 'folder',
  link: 'link',
  symlink: 'link',
};

/** Litter and padding are part of no bot, yet take time to inflate. This is their room, in bots. */
const SPARE_ROOM = 4;
const TAR_BYTES_PER_FILE = 2048;

async function* tarEntries(
  { content, head }: Archive,
  quotas: Quotas,
  bots: number,
): AsyncIterable<ArchiveEntry> {
  const { default: tar } = await import('tar-stream');
  let room = (bots + SPARE_ROOM) * (quotas.botMb * 2 ** 20 + quotas.botFiles * TAR_BYTES_PER_FILE);
  async function* bounded(chunks: AsyncIterable<Uint8Array>) {
    for await (const chunk of chunks) {
      room -= chunk.length;
      if (room < 0) throw quotaError(quotas, 'botMb');
      yield chunk;
    }
  }
  const stored = streamOf(content);
  // Every failure reaches the last stream, and is thrown by the loop.
  const ignore = () => undefined;
  const plain = formatOf(head) === 'gzip' ? pipeline(stored, createGunzip(), ignore) : stored;
  const extract = tar.extract();
  pipeline(Readable.from(bounded(plain)), extract as unknown as Writable, ignore);
  for await (const entry of extract) {
    const { name, type, size } = entry.header;
    yield {
      path: name.replaceAll('\\', '/'),
      kind: TAR_KINDS[type] ?? 'device',
      size,
      read: () => collect(entry as AsyncIterable<Uint8Array>, size),
    };
    entry.resume();
  }
}

/** A student does not fail because the machine could not read their file. */
export function unreadable(what: string, error: unknown): InputError | ServiceError {
  if (error instanceof InputError || error instanceof ServiceError) return error;
  const message = `cannot read ${what}: ${messageOf(error)}`;
  const { code = '' } = error as NodeJS.ErrnoException;
  return ['EMFILE', 'ENFILE', 'ENOMEM', 'EIO'].includes(code)
    ? new ServiceError(message)
    : new InputError(message);
}

/** Throws only InputErrors, unless the machine fails. The archive may hold up to `bots` bots. */
export async function* entriesOf(
  archive: Archive,
  quotas: Quotas,
  bots: number,
): AsyncIterable<ArchiveEntry> {
  const format = formatOf(archive.head);
  if (format === undefined)
    throw new InputError(`"${archive.name}" is damaged, or not a zip, tar or tar.gz archive`);
  if (!['zip', 'gzip', 'tar'].includes(format)) {
    throw new InputError(
      `"${archive.name}" is in the ${format} format, which Ludus does not read: use zip, tar or tar.gz`,
    );
  }
  try {
    const entries = format === 'zip' ? zipEntries(archive) : tarEntries(archive, quotas, bots);
    for await (const entry of entries) {
      const read = () =>
        entry.read().catch((error: unknown) => {
          throw unreadable(`"${entry.path}" in "${archive.name}"`, error);
        });
      yield { ...entry, read };
    }
  } catch (error) {
    throw unreadable(`the damaged archive "${archive.name}"`, error);
  }
}
