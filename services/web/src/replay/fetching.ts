import {
  conditionsOf,
  makeMatchId,
  nothingIf,
  type Match,
  type PlayedRepeat,
} from '@ludus/contracts';
import { api } from '../api/client.ts';
import type { ReplayData } from './story.ts';

const LAST_SAMPLE = 999_999_999;
const LAST_ROTATION = 999;

/** All that is stored of a match. Its replay may have been removed, and its logs may be private. */
export async function fetchMatch(id: string) {
  const match = await api().getMatch(id);
  const [{ spec }, replay, logs] = await Promise.all([
    api().getEvaluation(match.evaluation),
    api().getReplay(id).catch(nothingIf('not-found')),
    api()
      .getLogs(id)
      .catch(nothingIf('not-found'))
      .then((entries) => entries ?? [], nothingIf('unauthorized', 'forbidden')),
  ]);
  const planned = conditionsOf(spec, match.pairing);
  const conditions = { ...planned, options: match.options ?? planned.options };
  const { game, gameHash } = conditions;
  const own = gameHash ? await api().readGameScript(`${game}@${gameHash}`) : undefined;
  return { match, spec, conditions, replay, logs, own };
}
export type StoredMatch = Awaited<ReturnType<typeof fetchMatch>>;

export const storyOf = ({ match, conditions }: StoredMatch, repeat: PlayedRepeat): ReplayData => ({
  match: { ...match, seats: repeat.seats },
  conditions,
  replay: repeat.replay,
});

/** The other matches of its sample. They lie beside it in the list, so one page has them all. */
export async function fetchSeatings({ evaluation, pairing, sample, rotation, seats }: Match) {
  const before =
    sample > 0 ? { pairing, sample: sample - 1 } : { pairing: pairing - 1, sample: LAST_SAMPLE };
  const cursor =
    before.pairing < 0
      ? undefined
      : makeMatchId(evaluation, { ...before, rotation: LAST_ROTATION });
  const { items } = await api().listMatches(evaluation, { cursor, limit: seats.length });
  return items.filter(
    (other) => other.pairing === pairing && other.sample === sample && other.rotation !== rotation,
  );
}
