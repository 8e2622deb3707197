// Nobody is tested on matches that they could have studied. A keyed table's seeds depend on its bots' own
// bytes, so no bot can hold knowledge of them, and on a key that never leaves the store.

import {
  STANDARD_SEED,
  accountKey,
  parseBotReference,
  type Entrant,
  type EvaluationSpec,
  type Seeds,
} from '@ludus/contracts';
import { hasSecrets, type GameFacts } from '@ludus/games';
import type { NewPairing, Store, StoredEvaluation } from '@ludus/store';
import { createHmac, hash } from 'node:crypto';

type Content = Pick<Entrant, 'hash' | 'parameters'>;
export type Table = Pick<NewPairing, 'pairing' | 'members' | 'setup'>;
type Keyed = Pick<StoredEvaluation, 'id' | 'spec' | 'owner'>;

const KEYED: Seeds = { seed: null, seedRule: 'keyed' };

export const contentOf = ({ hash, parameters = {} }: Content) =>
  hash + JSON.stringify(Object.entries(parameters).sort());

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

export async function hasMembersBots(store: Store, game: string, entrants: readonly Entrant[]) {
  const names = entrants.map(({ bot }) => parseBotReference(bot).name);
  return (await store.accounts.ownersOf(names)).some((bot) => bot.game === game);
}

/** What a table's secret depends on, beside the key and the kind. */
function subjectOf({ id, spec }: Keyed, { pairing, members, setup }: Table): unknown[] {
  // Their results are paired across tables, which must therefore share seeds.
  const paired = spec.kind === 'compare' || spec.kind === 'tune';
  const bots = paired ? spec.entrants : members.flatMap((entrant) => spec.entrants[entrant] ?? []);
  // What answers at a URL can learn from seeds that were shown, and still be the same bot.
  const once = spec.kind === 'ladder' || bots.some(({ runner }) => runner === 'url');
  const contents = bots.map(contentOf);
  return [
    paired ? contents : contents.sort(),
    setup?.seed ?? null,
    once ? [id, paired ? null : pairing] : null,
  ];
}

const keyedHash = (key: Uint8Array | string, subject: unknown[]) =>
  createHmac('sha256', key).update(JSON.stringify(subject)).digest();

/** Gives each pairing of a keyed evaluation its secret. A seed that one has already tells it from the others. */
export async function withSecrets<Some extends Table>(
  store: Store,
  evaluation: Keyed,
  pairings: readonly Some[],
): Promise<readonly Some[]> {
  const { spec, owner } = evaluation;
  if (spec.seedRule !== 'keyed') return pairings;
  // A member's own evaluations show nothing of what an admin's will deal.
  const key = keyedHash(await store.keys.ofSeeds(), [owner && accountKey(owner), spec.kind]);
  return pairings.map((pairing) => ({
    ...pairing,
    setup: {
      ...pairing.setup,
      seed: keyedHash(key, subjectOf(evaluation, pairing)).toString('hex', 0, 16),
    },
  }));
}

/** The number or the secret from which its samples' seeds follow. */
export function seedOfPairing(
  spec: EvaluationSpec,
  { setup }: Pick<Table, 'setup'>,
): number | string {
  const seed = setup?.seed ?? spec.seed;
  if (seed === null) throw new Error('a keyed pairing lacks its secret');
  return seed;
}
