import { InputError, inMemory, type Book, type Conditions, type Match } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { OPENING_OPTION } from '@ludus/match';
import { entryOfSeed } from '@ludus/match/node';
import { BookShelf, admitBook } from '@ludus/programs';
import type { Store } from '@ludus/store';
import type { BotRegistry } from '../bots/registry.ts';
import type { Member } from '../members/member.ts';

/** The game, as played from the openings of this book. */
export const onBook = <Game extends GameFacts>(game: Game, book: Book): Game => ({
  ...game,
  rules: { ...game.rules, book },
});

/** Two parts that share no opening. */
export function halveBook(book: Book): [Book, Book] {
  if (book.count < 2)
    throw new InputError('a tuning needs two openings or more, since it keeps half for its test');
  const count = book.count >> 1;
  return [
    // From its top, every probe would play the same few.
    { hash: book.hash, count },
    { ...book, count: book.count - count, first: count },
  ];
}

/** A store's books, by hash. They are kept, owned and counted as sets of cases are. */
export class BookRegistry {
  private readonly shelf: BookShelf;

  constructor(
    private readonly store: Store,
    bots: BotRegistry,
    private readonly member?: Member,
  ) {
    this.shelf = new BookShelf((hash, range) => bots.readPackage(hash, range));
  }

  async add(packed: Uint8Array, source: string): Promise<Book> {
    const { member } = this;
    const book = admitBook(packed);
    await this.store.transaction(async (store) => {
      await member?.makeRoomForCases(store, book.hash, packed.length);
      await store.packages.add(book.hash, inMemory(packed));
      await store.cases.add(book, member?.name, source);
    });
    return book;
  }

  async findBySource(source: string): Promise<Book> {
    return this.find((await this.store.cases.findHash(source, this.member?.name)) ?? source);
  }

  /** Whoever plays on a book gets to see it, so a member may name only their own. */
  async find(hash: string): Promise<Book> {
    const { book } = (await this.store.cases.find(hash, this.member?.name)) ?? {};
    if (book) return book;
    throw new InputError(`you have uploaded no book with the hash ${hash}`, 'not-found');
  }

  /** With its opening among its options, a match can be shown and played again without the book. */
  async annotate(match: Match, { book, options }: Conditions): Promise<void> {
    if (!book || match.seed === null) return;
    const opening = await this.shelf.openingAt(book, entryOfSeed(match.seed, book.count));
    match.options = { ...options, [OPENING_OPTION]: opening };
  }
}
