import {
  InputError,
  conditionsOf,
  nothingIf,
  parseMatchId,
  whyUnrepeatable,
  type EvaluationSpec,
  type LudusApi,
  type Match,
  type PublicReplay,
} from '@ludus/contracts';
import { recallGame, takeGame } from '../games/games.ts';
import { requireGameFile } from '../games/paths.ts';
import type { Workspace } from '../ludus.ts';
import type { ShownMatch } from './transcript.ts';

export interface PastMatch extends Omit<ShownMatch, 'replay'> {
  readonly replay: PublicReplay | undefined;
  readonly match: Match;
  readonly spec: EvaluationSpec;
}

/** Of a match that exists. Nothing if its replay was removed to stay within the budget. */
export function findReplay(api: LudusApi, id: string): Promise<PublicReplay | undefined> {
  return api.getReplay(id).catch(nothingIf('not-found'));
}

const versionOf = (name: string, hash: string | undefined) =>
  hash === undefined ? name : `${name}@${hash.slice(0, 12)}`;

/** `gameFile` is the user's own copy of the game that it was played with. */
export async function readMatch(
  workspace: Workspace,
  id: string,
  gameFile?: string,
): Promise<PastMatch> {
  if (!parseMatchId(id))
    throw new InputError(`"${id}" is not the id of a match; "ludus matches" lists them`);
  const copy =
    gameFile === undefined ? undefined : await takeGame(workspace, requireGameFile(gameFile));
  const api = await workspace.api();
  const match = await api.getMatch(id);
  const [{ spec }, replay] = await Promise.all([
    api.getEvaluation(match.evaluation),
    findReplay(api, id),
  ]);
  const conditions = {
    ...conditionsOf(spec, match.pairing),
    ...(match.options && { options: match.options }),
  };
  if (copy && copy.hash !== conditions.gameHash) {
    const given = versionOf(copy.outline.name, copy.hash);
    const played = versionOf(conditions.game, conditions.gameHash);
    throw new InputError(`the game given is ${given}, but this was played with ${played}`);
  }
  return { game: await recallGame(workspace, conditions), conditions, match, replay, spec };
}

export function entrantsBySeat({ match, spec }: PastMatch) {
  return match.seats.flatMap(({ bot }) => spec.entrants.filter(({ name }) => name === bot));
}

/** Refuses if a deleted bot would have to play. Other code may take the seat that is `replaced`. */
export function requireSources(stored: PastMatch, replaced?: number): void {
  const gone = whyUnrepeatable(entrantsBySeat(stored).filter((_, seat) => seat !== replaced));
  if (gone)
    throw new InputError(`match ${stored.match.id} cannot be played again: ${gone}`, 'conflict');
}

export function botsBySeat(stored: PastMatch) {
  return entrantsBySeat(stored).map(({ name, hash }, seat) => ({
    name,
    hash,
    parameters: stored.match.seats[seat]?.parameters,
  }));
}
