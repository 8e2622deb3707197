// A book of openings, from the user's disk to the store or the server.

import { InputError, nothingIf, type BookQuery, type LudusApi } from '@ludus/contracts';
import { onBook, resolveConditions, takesNoBook } from '@ludus/evaluations';
import { count, counted } from '@ludus/format';
import { LineError, type GameFacts } from '@ludus/games';
import type { OptionValues } from '@ludus/match';
import { BookPacker, type PackedBook } from '@ludus/programs';
import { createHash } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { peek, readLines } from '../lines.ts';
import type { Ludus } from '../ludus.ts';
import type { ConditionFields } from '../requests.ts';

/** Raise it when a file would be read differently, so that it is packed anew. */
const READING = 1;
/** A larger one takes more than a moment. */
const QUICK_BYTES = 8 * 2 ** 20;

/** A game that is played from a book which is not stored yet has it. */
export interface GivenBook {
  readonly givenBook?: PackedBook & BookQuery;
}

interface BookFile {
  readonly path: string;
  readonly inOrder: boolean;
  readonly options: OptionValues;
}

const open = ({ options: { signal } }: Ludus, path: string): AsyncIterable<Buffer> =>
  createReadStream(path, { signal, highWaterMark: 2 ** 20 });

async function sourceOf(ludus: Ludus, { rules }: GameFacts, { path, inOrder, options }: BookFile) {
  const hash = createHash('sha256');
  hash.update(JSON.stringify([READING, rules.name, options.variant, inOrder]));
  for await (const chunk of open(ludus, path)) hash.update(chunk);
  return hash.digest('hex');
}

async function pack(ludus: Ludus, game: GameFacts, { path, inOrder, options }: BookFile) {
  const packer = new BookPacker();
  const reader = game.bookFormat?.createReader(options, (opening) => packer.add(opening));
  if (!reader) throw takesNoBook(game);
  const file = await peek(open(ludus, path));
  if (file.start.includes('\0'))
    throw new InputError('it is not text. Unpack an archive first; a Polyglot book cannot be read');
  await readLines(file, (text, line) => reader.read(text, line));
  reader.end();
  if (packer.added === 0) throw new InputError('it has no openings');
  const book = packer.pack(inOrder);
  if (book.count < packer.added) {
    ludus.notice(
      `The book has ${counted(book.count, 'different opening')} among its ${count(packer.added)}, and each is played once`,
    );
  }
  return book;
}

export async function withBook<Game extends GameFacts>(
  ludus: Ludus,
  game: Game,
  { book: path, bookOrder }: Pick<ConditionFields, 'book' | 'bookOrder'>,
  given: OptionValues,
): Promise<Game & GivenBook> {
  if (path === undefined && bookOrder) throw new InputError('--book-order needs a --book');
  if (path === undefined) return game;
  if (!game.bookFormat) throw takesNoBook(game);
  const stats = statSync(path, { throwIfNoEntry: false });
  // It is read twice, which a pipe cannot be.
  if (!stats?.isFile()) throw new InputError(`--book: there is no file "${path}"`);
  const { options } = resolveConditions(game, { options: given });
  const file = { path, inOrder: bookOrder === 'file', options };
  const aboutFile = (error: unknown): never => {
    const isFiles = error instanceof LineError || error instanceof InputError;
    if (isFiles || (error instanceof Error && 'syscall' in error))
      throw new InputError(`${path}: ${error.message}`);
    throw error;
  };
  const source = await sourceOf(ludus, game, file).catch(aboutFile);
  const stored = await (await ludus.api()).findBook({ source }).catch(nothingIf('not-found'));
  if (stored) return onBook(game, stored);
  if (stats.size > QUICK_BYTES) ludus.notice('Reading the book, which is done once');
  const { bytes, ...book } = await pack(ludus, game, file).catch(aboutFile);
  return { ...onBook(game, book), givenBook: { ...book, bytes, source } };
}

export async function storeBook(api: LudusApi, { givenBook }: GivenBook): Promise<void> {
  if (givenBook) await api.addBook(givenBook.bytes, { source: givenBook.source });
}
