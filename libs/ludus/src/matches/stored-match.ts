import {
  InputError,
  conditionsOf,
  whyUnrepeatable,
  type EvaluationSpec,
  type LudusApi,
  type Match,
  type PublicReplay,
} from '@ludus/contracts';
import { gameFor } from '@ludus/runners';
import { recallGame } from '../games/games.ts';
import { findReplay } from '../../../../services/cli/src/pruned.ts';
import type { ShownMatch } from './transcript.ts';

export interface Stored extends Omit<ShownMatch, 'replay'> {
  readonly replay: PublicReplay | undefined;
  readonly match: Match;
  readonly spec: EvaluationSpec;
}

export async function readMatch(api: LudusApi, id: string): Promise<Stored> {
  const match = await api.getMatch(id);
  const [{ spec }, replay] = await Promise.all([
    api.getEvaluation(match.evaluation),
    findReplay(api, id),
  ]);
  const conditions = {
    ...conditionsOf(spec, match.pairing),
    ...(match.options && { options: match.options }),
  };
  await recallGame(api, conditions);
  return { game: gameFor(conditions), conditions, match, replay, spec };
}

export function entrantsBySeat({ match, spec }: Stored) {
  return match.seats.flatMap(({ bot }) => spec.entrants.filter(({ name }) => name === bot));
}

/** Refuses if a deleted bot would have to play. Other code may take the seat that is `replaced`. */
export function requireSources(stored: Stored, replaced?: number): void {
  const gone = whyUnrepeatable(entrantsBySeat(stored).filter((_, seat) => seat !== replaced));
  if (gone)
    throw new InputError(`match ${stored.match.id} cannot be played again: ${gone}`, 'conflict');
}

export function botsBySeat(stored: Stored) {
  return entrantsBySeat(stored).map(({ name, hash }, seat) => ({
    name,
    hash,
    parameters: stored.match.seats[seat]?.parameters,
  }));
}
