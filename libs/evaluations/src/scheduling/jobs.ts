import { conditionsOf, rotationsOf, type Job } from '@ludus/contracts';
import type { Lease, StoredEvaluation, StoredPairing } from '@ludus/store';
import { botsOfCheck, botsOfPairing, checksSeparately } from './lanes.ts';
import { seedOfPairing } from '../seeds.ts';
import { ticketOf } from './lanes.ts';

/** A batch of the pairing, or without one a check: of the lease's range of entrants, if it has one. */
export function jobOf(
  evaluation: StoredEvaluation,
  lease: Lease,
  pairing: StoredPairing | undefined,
  { lane, exposed }: { lane: string; exposed: boolean },
): Job {
  const { spec } = evaluation;
  const { firstSample, samples } = lease;
  const judge = spec.kind === 'judge' ? spec : undefined;
  const playing = pairing ? botsOfPairing(evaluation, pairing) : botsOfCheck(evaluation, lease);
  const base = {
    ticket: ticketOf(evaluation, lease),
    runner: lane,
    conditions: conditionsOf(spec, pairing?.pairing ?? 0),
    bots: playing.map(({ name, hash, parameters, seats }) => ({
      name,
      hash,
      ...(parameters && { parameters }),
      ...(seats && { seats }),
    })),
    exposed: exposed || judge !== undefined,
  };
  if (!pairing) {
    const separately = checksSeparately(evaluation, lease);
    return {
      ...base,
      kind: 'check',
      separately,
      ...(judge && !separately && { trial: judge.sets }),
    };
  }
  const [rotation, another] = rotationsOf(playing);
  return {
    ...base,
    kind: 'batch',
    seed: seedOfPairing(spec, pairing),
    firstSample,
    samples,
    ...(another === undefined ? { rotation } : judge && { pairingMatches: judge.need.games }),
  };
}
