// `ludus games export`. None of the game's code runs. What a member may fetch is the server's decision.

import { InputError, nothingIf } from '@ludus/contracts';
import {
  admitParts,
  filesOfGame,
  findCaseAmong,
  sealRefereeGame,
  unpackBot,
  unpackGame,
  writeBotFiles,
  type WholeGame,
} from '@ludus/programs';
import type { Ludus } from '../ludus.ts';
import { fetchPart } from './games.ts';

export interface ExportFields {
  readonly game: string;
  readonly folder: string;
  /** Also the cases that the game does not share. */
  readonly withCases?: boolean | undefined;
}

export interface ExportedGame {
  readonly game: string;
  /** Nothing is written for a bundled game. */
  readonly folder: string | null;
  /** Of the game in the folder, and of the stored one. They differ only where cases are left out. */
  readonly hash: string | null;
  readonly storedHash: string | null;
  readonly casesLeftOut: number;
  readonly files: readonly string[];
}

/** An admin's export is often meant for the class, so it too lacks the cases unless they are asked for. */
async function fetchGame(ludus: Ludus, hash: string, withCases: boolean): Promise<WholeGame> {
  const { bytes, outline } = unpackGame(await fetchPart(ludus, 'game', hash));
  const { cases, ...withoutCases } = outline;
  const { name, referee, share } = outline;
  if (!referee) return admitParts(bytes, []);

  const fetchIfAllowed = (kind: 'bot' | 'cases', part: string) =>
    fetchPart(ludus, kind, part).catch(nothingIf('forbidden'));
  const refusal = (what: string, setting: string) =>
    new InputError(
      `only an admin may export the ${what} of ${name}. Members may once the latest version has "share: ${setting}" in its game.yaml, and only that version's`,
      'forbidden',
    );
  const program = await fetchIfAllowed('bot', referee.program);
  if (!program) throw refusal('referee', 'referee');
  if (!share)
    ludus.warn(
      `${name} does not share its referee, so look through its files before you pass them on`,
    );
  if (!cases) return admitParts(bytes, [program]);

  const set = await fetchIfAllowed('cases', cases.hash);
  if (withCases || share === 'all') {
    if (!set) throw refusal('cases', 'all');
    return admitParts(bytes, [program, set]);
  }
  const leak = set && findCaseAmong(unpackBot(program).files, set);
  if (leak)
    throw new InputError(
      `the cases of ${name} cannot be left out, as the referee's file ${leak} holds one. Give --with-cases to export them all`,
    );
  return sealRefereeGame(withoutCases, [program]);
}

/** GAME is the `NAME[@HASH]` of a game in the store or on the server. The folder must be new or empty. */
export async function exportGame(ludus: Ludus, fields: ExportFields): Promise<ExportedGame> {
  const { folder, withCases = false } = fields;
  const bundled = ludus.games.findBundled(fields.game);
  if (bundled) {
    const { name } = bundled.rules;
    return { game: name, folder: null, hash: null, storedHash: null, casesLeftOut: 0, files: [] };
  }
  const stored = await (await ludus.api()).findGame(fields.game);
  const game = await fetchGame(ludus, stored.hash, withCases);
  const files = filesOfGame(game);
  writeBotFiles(folder, files);
  return {
    game: game.outline.name,
    folder,
    hash: game.hash,
    storedHash: stored.hash,
    casesLeftOut: game.outline.cases ? 0 : (stored.outline.cases?.count ?? 0),
    files: files.map(({ path }) => path),
  };
}
