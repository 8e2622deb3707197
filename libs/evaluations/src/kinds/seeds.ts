// Nobody is tested on matches that they could have studied. A keyed table's seeds depend on its bots' own
// bytes, so no bot can hold knowledge of them, and on a key that never leaves the store.

import { STANDARD_SEED, accountKey, type Entrant, type Seeds } from '@ludus/contracts';
import { hasSecrets, type GameFacts } from '@ludus/games';
import type { NewPairing, Store } from '@ludus/store';
import { createHmac, hash } from 'node:crypto';
import type { Planned } from './kind.ts';

type Content = Pick<Entrant, 'hash' | 'parameters' | 'pace'>;
export type Table = Pick<NewPairing, 'pairing' | 'members' | 'setup'>;

export type Keying = <Some extends Table>(pairing: Some) => Some;

export const KEYED: Seeds = { seed: null, seedRule: 'keyed' };

export const contentOf = ({ hash, parameters = {}, pace }: Content) =>
  hash + JSON.stringify(Object.entries(parameters).sort()) + (pace ? JSON.stringify(pace) : '');

/** `graded`: others' standing depends on it, as in a judging, a ladder or an admin's tournament of members' bots. */
export function chooseSeeds(
  given: number | undefined,
  game: GameFacts,
  { graded = false, candidate }: { graded?: boolean; candidate?: Content | undefined } = {},
): Seeds {
  if (given !== undefined) return { seed: given, seedRule: 'given' };
  if (graded || hasSecrets(game)) return KEYED;
  return candidate ? seedsOfCandidate(candidate) : { seed: STANDARD_SEED, seedRule: 'standard' };
}

/** The boards that chose or shaped a version are not its evidence, and every machine finds the same ones. */
export function seedsOfCandidate(candidate: Content): Seeds {
  const digest = hash('sha256', `compare ${contentOf(candidate)}`, 'buffer');
  return { seed: digest.readUIntBE(0, 6), seedRule: 'candidate' };
}

/** What a table's secret depends on, beside the key and the kind. */
function subjectOf({ id, kind, spec }: Planned, { pairing, members, setup }: Table): unknown[] {
  // A ladder for one has a single set of seeds, whoever joins it.
  if (spec.seats === 1 && kind.schedule === 'endless') return [id];
  const paired = kind.sharesSeeds || (spec.seats === 1 && spec.kind === 'tournament');
  const bots = paired ? spec.entrants : members.flatMap((entrant) => spec.entrants[entrant] ?? []);
  // What answers at a URL can learn from seeds that were shown, and still be the same bot.
  const once = kind.schedule === 'endless' || bots.some(({ runner }) => runner === 'url');
  const contents = bots.map(contentOf);
  return [
    kind.sharesSeeds ? contents : contents.sort(),
    setup?.seed ?? null,
    once ? [id, paired ? null : pairing] : null,
    // A final deals what no earlier tournament of the same bots has shown, and the same if it is held again.
    ...(spec.kind === 'tournament' && spec.finalOf ? [spec.finalOf.evaluation] : []),
  ];
}

const keyedHash = (key: Uint8Array | string, subject: unknown[]) =>
  createHmac('sha256', key).update(JSON.stringify(subject)).digest();

/** Returns what gives a pairing of a keyed evaluation its secret. A seed that one has already tells it from the others. */
export async function loadKeying(store: Store, evaluation: Planned): Promise<Keying> {
  const { spec, owner } = evaluation;
  if (spec.seedRule !== 'keyed') return (pairing) => pairing;
  // A member's own evaluations show nothing of what an admin's will deal.
  const key = keyedHash(await store.keys.ofSeeds(), [owner && accountKey(owner), spec.kind]);
  return (pairing) => ({
    ...pairing,
    setup: {
      ...pairing.setup,
      seed: keyedHash(key, subjectOf(evaluation, pairing)).toString('hex', 0, 16),
    },
  });
}
