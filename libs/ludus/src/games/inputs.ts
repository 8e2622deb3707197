// What a game is played with, beside its bots: cases or a book.

import type { LudusApi } from '@ludus/contracts';
import { checkRefereeNamed } from '@ludus/evaluations';
import type { Ludus } from '../ludus.ts';
import type { ConditionFields } from '../requests.ts';
import { storeBook, withBook, type GivenBook } from './books.ts';
import { storeCases, withCases, type GivenCases } from './cases.ts';
import { findGame, storeGame, type GivenGame } from './games.ts';

export type PlayedGame = GivenGame & GivenCases & GivenBook;

type Fields = Omit<ConditionFields, 'set'> & {
  set?: Record<string, string | string[]> | undefined;
};

export async function findPlayedGame(ludus: Ludus, fields: Fields): Promise<PlayedGame> {
  return withInputs(ludus, await findGame(ludus, fields.game), fields);
}

/** Of a judging's lists of values, the first decide how a book is read. */
export async function withInputs(
  ludus: Ludus,
  given: GivenGame,
  fields: Fields,
): Promise<PlayedGame> {
  const game = withCases(given, fields);
  checkRefereeNamed(game, fields.referee);
  const options = Object.entries(fields.set ?? {}).map(
    ([key, values]) => [key, [values].flat().join().split(',')[0] ?? ''] as const,
  );
  return withBook(ludus, game, fields, Object.fromEntries(options));
}

export async function storeInputs(api: LudusApi, game: PlayedGame): Promise<void> {
  await storeGame(api, game);
  await storeCases(api, game);
  await storeBook(api, game);
}
