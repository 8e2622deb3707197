// A book as it is stored: its openings in blocks, so that whoever needs one reads little else.
//
//   "LUDUSBK1" | count | in order (0 or 1) | where each block starts, and where the last ends | blocks
//
// Numbers take four bytes, the high one first. A block is gzip of 1,024 lines, whose checksum shows any damage.

import { InputError, ServiceError, type Book, type ByteRange } from '@ludus/contracts';
import type { Opening } from '@ludus/games';
import { LRUCache } from 'lru-cache';
import { hash } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';
import { hashPackage } from './bots/package.ts';

export const BOOK_LIMITS = {
  openings: 20_000_000,
  textMb: 1500,
  packedMb: 256,
  lineLength: 10_000,
};

const MAGIC = 'LUDUSBK1';
const HEAD_BYTES = 16;
const BLOCK_LINES = 1024;
const MAX_BLOCK_BYTES = BLOCK_LINES * (BOOK_LIMITS.lineLength + 1);
const KEPT_BYTES = 16 * 2 ** 20;
/** Enough for the number of any opening. */
const INDEX_BITS = 25n;

export interface PackedBook extends Book {
  readonly bytes: Uint8Array;
}

const bookTooLarge = (what: string) =>
  new InputError(`a book may have at most ${what}`, 'too-large');

function withRoom(bytes: Buffer, length: number): Buffer {
  return length <= bytes.length ? bytes : Buffer.concat([bytes], Math.ceil(1.5 * length));
}

/** Gathers millions of openings outside the JavaScript heap. */
export class BookPacker {
  /** With those that repeat an earlier one. */
  added = 0;
  private texts: Buffer = Buffer.alloc(0);
  /** For each, 12 bytes: where its text ends, and the digest of its key. */
  private records: Buffer = Buffer.alloc(0);

  add({ text, key }: Opening): void {
    const { openings, textMb, lineLength } = BOOK_LIMITS;
    const start = this.endOf(this.added - 1);
    if (this.added === openings) throw bookTooLarge(`${openings.toLocaleString('en')} openings`);
    if (start > textMb * 2 ** 20) throw bookTooLarge(`${textMb} MB of positions and moves`);
    if (text.length > lineLength) throw bookTooLarge(`${lineLength} characters in an opening`);
    this.texts = withRoom(this.texts, start + text.length + 1);
    this.records = withRoom(this.records, 12 * (this.added + 1));
    const at = 12 * this.added++;
    this.records.writeUInt32BE(start + this.texts.write(`${text}\n`, start, 'latin1'), at);
    this.records.write(hash('sha256', key), at + 4, 8, 'hex');
  }

  /**
   * Books are often sorted, and a test stops early. So unless it is to stay `inOrder`, the openings are ordered by
   * their digests, and any stretch of them is then as good as drawn at random.
   */
  pack(inOrder: boolean): PackedBook {
    const order = inOrder ? this.distinct().sort() : this.distinct();
    const blocks: Buffer[] = [];
    for (let first = 0; first < order.length; first += BLOCK_LINES) {
      const lines = [...order.subarray(first, first + BLOCK_LINES)].map((index) =>
        this.texts.subarray(this.endOf(index - 1), this.endOf(index)),
      );
      blocks.push(gzipSync(Buffer.concat(lines), { level: 1 }));
    }
    const head = Buffer.alloc(HEAD_BYTES + 4 * (blocks.length + 1));
    head.write(MAGIC);
    head.writeUInt32BE(order.length, 8);
    head.writeUInt32BE(Number(inOrder), 12);
    let size = head.length;
    for (let block = 0; block <= blocks.length; size += blocks[block++]?.length ?? 0)
      head.writeUInt32BE(size, HEAD_BYTES + 4 * block);
    const bytes = Buffer.concat([head, ...blocks]);
    return { ...admitBook(bytes), bytes };
  }

  private endOf(index: number): number {
    return index < 0 ? 0 : this.records.readUInt32BE(12 * index);
  }

  /** The first opening with each key, in the order of the digests. */
  private distinct(): Uint32Array {
    const digestOf = (index: number) => this.records.readBigUInt64BE(12 * index + 4);
    const sorted = new BigUint64Array(this.added)
      .map((_, index) => ((digestOf(index) >> INDEX_BITS) << INDEX_BITS) | BigInt(index))
      .sort();
    const kept = new Uint32Array(this.added);
    let count = 0;
    let alike: bigint[] = [];
    for (const entry of sorted) {
      const index = Number(BigInt.asUintN(Number(INDEX_BITS), entry));
      const digest = digestOf(index);
      if ((alike[0] ?? 0n) >> INDEX_BITS !== digest >> INDEX_BITS) alike = [];
      if (alike.includes(digest)) continue;
      alike.push(digest);
      kept[count++] = index;
    }
    return kept.subarray(0, count);
  }
}

/** What a packed book says of itself. Its blocks are checked when they are read. */
export function admitBook(packed: Uint8Array): Book {
  const bytes = Buffer.from(packed.buffer, packed.byteOffset, packed.length);
  if (bytes.length > BOOK_LIMITS.packedMb * 2 ** 20)
    throw bookTooLarge(`${BOOK_LIMITS.packedMb} MB once it is packed`);
  const isBook = bytes.length > HEAD_BYTES && bytes.toString('latin1', 0, 8) === MAGIC;
  const count = isBook ? bytes.readUInt32BE(8) : 0;
  const endAt = HEAD_BYTES + 4 * Math.ceil(count / BLOCK_LINES);
  const isWhole = endAt + 4 < bytes.length && bytes.readUInt32BE(endAt) === bytes.length;
  if (count === 0 || count > BOOK_LIMITS.openings || !isWhole)
    throw new InputError('this is not a book as "ludus run --book" packs it');
  return { hash: hashPackage(bytes), count, ...(bytes.readUInt32BE(12) > 0 && { inOrder: true }) };
}

/** Reads single openings of stored books, and keeps the blocks that it has last used. */
export class BookShelf {
  private readonly blocks = new LRUCache<string, string[], { hash: string; block: number }>({
    maxSize: KEPT_BYTES,
    sizeCalculation: (lines) => lines.reduce((sum, line) => sum + line.length, 1),
    ignoreFetchAbort: true,
    fetchMethod: (_key, _stale, { context }) => this.readBlock(context.hash, context.block),
  });

  constructor(private readonly read: (hash: string, range: ByteRange) => Promise<Uint8Array>) {}

  /** `place` is counted within the part of the book that is played. */
  async openingAt({ hash, first = 0 }: Book, place: number): Promise<string> {
    const block = Math.floor((first + place) / BLOCK_LINES);
    const lines = await this.blocks.forceFetch(`${hash} ${block}`, { context: { hash, block } });
    const opening = lines[(first + place) % BLOCK_LINES];
    if (opening === undefined) throw new ServiceError(`the book with hash ${hash} is damaged`);
    return opening;
  }

  private async readBlock(hash: string, block: number): Promise<string[]> {
    const at = HEAD_BYTES + 4 * block;
    const bounds = Buffer.from(await this.read(hash, { start: at, end: at + 8 }));
    const start = bounds.readUInt32BE(0);
    const end = Math.min(bounds.readUInt32BE(4), start + MAX_BLOCK_BYTES);
    const packed = await this.read(hash, { start, end });
    try {
      const text = gunzipSync(packed, { maxOutputLength: MAX_BLOCK_BYTES }).toString('latin1');
      return text.split('\n', BLOCK_LINES);
    } catch (cause) {
      throw new ServiceError(`the book with hash ${hash} is damaged`, { cause });
    }
  }
}
