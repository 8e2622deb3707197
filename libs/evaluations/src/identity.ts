// A match's identity is all that a bot or the referee can see. Its seed and seats follow from its
// pairing, sample and rotation, so one identity for a pairing stands for those of all its matches.

import { conditionsOf, type Conditions, type EvaluationSpec } from '@ludus/contracts';
import type { NewPairing } from '@ludus/store';
import { hash } from 'node:crypto';
import { botsOfPairing } from './scheduling/lanes.ts';
import { contentOf, seedOfPairing } from './seeds.ts';

export type PlannedPairing = Omit<NewPairing, 'identity' | 'shift'>;

const NEVER_REUSED = { identity: null, shift: 0 };

const digestOf = (text: string) => hash('sha256', text, 'base64url').slice(0, 22);

/** Rotations make A, B, C the same matches as B, C, A. The shift that sorts first stands for all. */
function firstTurnOf(members: readonly string[]) {
  return members
    .map((_, shift) => ({
      shift,
      text: [...members.slice(shift), ...members.slice(0, shift)].join(),
    }))
    .reduce((first, turn) => (turn.text < first.text ? turn : first));
}

/** Of pairings that are alike, only the first gets the identity: no stored result may count twice. */
export function identify(spec: EvaluationSpec, pairings: readonly PlannedPairing[]): NewPairing[] {
  // An option may be a whole map.
  const hashed = new Map<Conditions['options'], string>();
  const taken = new Set<string>();
  return pairings.map((planned) => {
    const bots = botsOfPairing({ spec }, planned);
    // What answers at a URL can change while the URL stays.
    if (bots.some(({ runner }) => runner === 'url')) return { ...planned, ...NEVER_REUSED };
    const conditions = conditionsOf(spec, planned.pairing);
    const setting = hashed.get(conditions.options) ?? digestOf(JSON.stringify(conditions));
    hashed.set(conditions.options, setting);
    const members = bots.map(contentOf);
    // A list has seats and seeds of its own, which are compared line by line.
    const [seeding, { shift, text }] =
      spec.kind === 'list'
        ? ['list', { shift: 0, text: members.join() }]
        : [seedOfPairing(spec, planned), firstTurnOf(members)];
    const identity = digestOf(`${setting} ${seeding} ${text}`);
    if (taken.has(identity)) return { ...planned, ...NEVER_REUSED };
    taken.add(identity);
    return { ...planned, identity, shift };
  });
}
