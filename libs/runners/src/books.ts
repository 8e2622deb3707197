// Plays matches from a book. The rules get an opening as an option, so nothing else knows of books.

import type { Book } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { OPENING_OPTION, OpeningError } from '@ludus/match';
import { entryOfSeed, seedAndRotation } from '@ludus/match/node';
import type { BookShelf } from '@ludus/programs';
import { Batch, type MatchRange } from './batch.ts';
import type { Played } from './match-record.ts';

/** `play` is given one sample at a time. */
export function playFromBook(
  { shelf, book, game, seats }: { shelf: BookShelf; book: Book; game: GameFacts; seats: number },
  range: MatchRange,
  play: (range: MatchRange) => Promise<Played[]>,
): Promise<Played[]> {
  // A stored match brings its own opening, since whoever plays it again may not be allowed the book.
  if (OPENING_OPTION in range.conditions.options) return play(range);
  const batch = new Batch(range, seats);
  return batch.play(async () => {
    const { seed } = seedAndRotation(range, batch.next, seats);
    const opening = await shelf.openingAt(book, entryOfSeed(seed, book.count));
    const options = { ...range.conditions.options, [OPENING_OPTION]: opening };
    const problem = game.bookFormat?.whyUnplayable(opening, options);
    if (problem) throw new OpeningError(`an opening of the book cannot be played: ${problem}`);
    const conditions = { ...range.conditions, options };
    const sample = { ...range, conditions, first: batch.next, end: batch.sampleEnd };
    for (const match of await play(sample)) batch.add(match);
  });
}
