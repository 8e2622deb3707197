import { describeSetAside, makeMatchId, rotationsIn, type SetAside } from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import { seedOfSample } from '@ludus/match/node';
import type { Lease, Store, StoredEvaluation } from '@ludus/store';
import { steeringOf } from '../../kinds/index.ts';
import { seedOfPairing } from '../../seeds.ts';
import { matchesLeft } from '../batch-store.ts';
import { botsOfPairing } from '../lanes.ts';

/** Each costs several workers their lives. */
const MAX_SET_ASIDE = 20;
const MAX_REASON = 300;

/** Their later matches depend on the earlier ones. */
const skipsNothing = ({ spec }: StoredEvaluation) => steeringOf(spec)?.talliesInOrder === true;

async function describe(
  store: Store,
  evaluation: StoredEvaluation,
  { pairing: number, firstSample: sample }: Lease,
): Promise<Omit<SetAside, 'reason'>> {
  const { id, spec } = evaluation;
  const stored = await store.pairings.find(evaluation.number, number ?? -1);
  if (!stored) throw new Error(`evaluation ${id} has no pairing ${String(number)}`);
  const { pairing, members } = stored;
  const rotations = rotationsIn(spec, members);
  const [listed] = await store.lists.find(evaluation.number, pairing, [sample]);
  return {
    pairing,
    sample,
    matches: rotations
      .slice(0, matchesLeft(spec, sample, rotations.length))
      .map((rotation) => makeMatchId(id, { pairing, sample, rotation })),
    bots: botsOfPairing(evaluation, stored).map(({ name }) => name),
    seed: listed?.seed ?? seedOfSample(seedOfPairing(spec, stored), sample),
    ...(listed && { line: listed.line }),
  };
}

/** Takes a lease of one sample out of the schedule, and returns how many matches it has. */
export async function setAside(
  store: Store,
  evaluation: StoredEvaluation,
  lease: Lease,
  error: string,
): Promise<number> {
  const reason = excerpt(error.replaceAll('\0', ''), MAX_REASON);
  const entry = { ...(await describe(store, evaluation, lease)), reason };
  const { number, spec, planned } = evaluation;
  const openEnded = steeringOf(spec)?.openEnded;
  await store.leases.delete(lease);
  await store.evaluations.update(number, {
    // A ladder never stops for them, and has no schedule for the older ones to be missed from.
    setAside: [...evaluation.setAside, entry].slice(openEnded ? -MAX_SET_ASIDE : 0),
    planned: planned - (skipsNothing(evaluation) || openEnded ? 0 : entry.matches.length),
  });
  await openEnded?.giveUp(store, evaluation, lease, reason);
  return entry.matches.length;
}

/** Why what has been set aside keeps an evaluation from going on, if it does. */
export function whyBlocked(evaluation: StoredEvaluation): string | undefined {
  const { spec, setAside: entries } = evaluation;
  const steering = steeringOf(spec);
  const [first] = entries;
  if (!first || steering?.openEnded) return undefined;
  if (entries.length >= MAX_SET_ASIDE)
    return `${entries.length} samples were set aside, the first being ${describeSetAside(first)}`;
  if (!skipsNothing(evaluation)) return undefined;
  // A comparison may be decided before it comes to the gap.
  const reached = steering?.endSample?.(evaluation) ?? Infinity;
  const gap = entries.find(({ sample }) => sample <= reached);
  const kind = spec.kind === 'compare' ? 'comparison' : 'tuning';
  return gap && `a ${kind} may skip no match, and this was set aside: ${describeSetAside(gap)}`;
}

/** Puts all that was set aside back in the schedule. */
export async function takeBack(store: Store, evaluation: StoredEvaluation): Promise<void> {
  const { number, planned, setAside: entries } = evaluation;
  if (entries.length === 0) return;
  for (const { pairing, sample } of entries)
    await store.leases.add({ evaluation: number, pairing, firstSample: sample, samples: 1 });
  const matches = skipsNothing(evaluation) ? 0 : entries.flatMap((entry) => entry.matches).length;
  await store.evaluations.update(number, { setAside: [], planned: planned + matches });
}
