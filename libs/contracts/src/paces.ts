// Which pace a bot has. Apart from the schemas, so that an isolate host starts without loading Zod.

import type { Pace } from '@ludus/match';
import type { Conditions } from './conditions.ts';

/** The CPU time for a move whose limit is in nodes or depth. It only ends a search that would never end. */
export const SEARCH_MS = 60_000;
/** A clock seldom holds more increments than this. */
const SAVED_INCREMENTS = 50;

type Terms = Pick<Conditions, 'pace' | 'limits'>;
type Paced = { readonly pace?: Pace | undefined };

export const limitsSearch = ({ nodes, depth }: Pace = {}) => (nodes ?? depth) !== undefined;

/** A bot's own clock, nodes or depth take the place of all three of its evaluation's. */
export function paceOf({ pace: common = {}, limits }: Terms, own: Pace = {}) {
  const { tc, nodes, depth } = own.tc || limitsSearch(own) ? own : common;
  const moveMs = limitsSearch(own) ? Math.max(limits.moveMs, SEARCH_MS) : limits.moveMs;
  return { tc, nodes, depth, cores: own.cores ?? common.cores ?? 1, moveMs };
}

const mostOf = (
  terms: Terms,
  bots: readonly Paced[],
  measure: (pace: ReturnType<typeof paceOf>) => number,
) =>
  bots.reduce(
    (most, { pace }) => Math.max(most, measure(paceOf(terms, pace))),
    measure(paceOf(terms)),
  );

/** Bots think one after another, so a match needs as many as the one with the most. */
export const coresOf = (terms: Terms, bots: readonly Paced[]) =>
  mostOf(terms, bots, ({ cores }) => cores);

export const longestMoveMs = (terms: Terms, bots: readonly Paced[]) =>
  mostOf(terms, bots, ({ tc, moveMs }) =>
    tc ? tc.baseMs + SAVED_INCREMENTS * tc.incrementMs : moveMs,
  );
