// Reads a stored package's files without holding it whole. `seal` sorts keys, so the MessagePack is
// { files: [{ bytes, path }, …], format, manifest }. The library has no way to skip over a value.

import { ServiceError, type PackageBytes } from '@ludus/contracts';
import { Readable, pipeline, type Writable } from 'node:stream';
import { pipeline as pour } from 'node:stream/promises';
import { createGzip } from 'node:zlib';

/** A multiple of 3, so that the pieces' base64 can be joined. */
const PIECE_BYTES = 3 * 32 * 1024;

export interface StreamedFile {
  readonly path: string;
  readonly size: number;
  readonly pieces: AsyncIterable<Uint8Array>;
}

/** A length is in the low bits of a `fixed` tag, or in the `widths[tag]` bytes after it. */
interface Family {
  readonly fixed?: { readonly tag: number; readonly count: number };
  readonly widths: Readonly<Record<number, number>>;
}

const MAP: Family = { fixed: { tag: 0x80, count: 16 }, widths: {} };
const ARRAY: Family = { fixed: { tag: 0x90, count: 16 }, widths: { 0xdc: 2, 0xdd: 4 } };
const TEXT: Family = { fixed: { tag: 0xa0, count: 32 }, widths: { 0xd9: 1, 0xda: 2, 0xdb: 4 } };
const BINARY: Family = { widths: { 0xc4: 1, 0xc5: 2, 0xc6: 4 } };

const unknownLayout = () => new ServiceError('a bot was stored by a newer Ludus; upgrade this one');

class Cursor {
  position = 0;

  constructor(private readonly content: PackageBytes) {}

  async length({ fixed, widths }: Family): Promise<number> {
    const tag = (await this.take(1)).readUInt8();
    if (fixed && tag >= fixed.tag && tag < fixed.tag + fixed.count) return tag - fixed.tag;
    const width = widths[tag];
    if (width === undefined) throw unknownLayout();
    return (await this.take(width)).readUIntBE(0, width);
  }

  async text(): Promise<string> {
    return (await this.take(await this.length(TEXT))).toString();
  }

  async key(expected: string): Promise<void> {
    if ((await this.text()) !== expected) throw unknownLayout();
  }

  private async take(count: number): Promise<Buffer> {
    return Buffer.from(await this.content.read(this.position, (this.position += count)));
  }
}

export async function* piecesOf(
  content: PackageBytes,
  start = 0,
  end = content.size,
): AsyncGenerator<Uint8Array> {
  for (let at = start; at < end; at += PIECE_BYTES)
    yield await content.read(at, Math.min(end, at + PIECE_BYTES));
}

export async function* filesOf(content: PackageBytes): AsyncGenerator<StreamedFile> {
  const cursor = new Cursor(content);
  await cursor.length(MAP);
  await cursor.key('files');
  for (let left = await cursor.length(ARRAY); left > 0; left--) {
    await cursor.length(MAP);
    await cursor.key('bytes');
    const size = await cursor.length(BINARY);
    const pieces = piecesOf(content, cursor.position, (cursor.position += size));
    await cursor.key('path');
    yield { path: await cursor.text(), size, pieces };
  }
}

/** A tar.gz of one folder, which gives the same bot when it is uploaded. It is made as it is read. */
export async function makeArchive(
  folder: string,
  files: AsyncIterable<StreamedFile>,
): Promise<Readable> {
  const { default: tar } = await import('tar-stream');
  const pack = tar.pack();
  const fill = async () => {
    for await (const { path, size, pieces } of files)
      await pour(pieces, pack.entry({ name: `${folder}/${path}`, size }) as unknown as Writable);
    pack.finalize();
  };
  fill().catch((error: unknown) => pack.destroy(error as Error));
  // An error reaches the reader through the stream that is returned.
  return pipeline(Readable.from(pack, { objectMode: false }), createGzip(), () => undefined);
}
