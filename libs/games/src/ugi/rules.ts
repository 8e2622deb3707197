// Any game of two, whose rules are in an engine. These know only the moves, the faults and adjudication. While a match is
// played, `runners/referees/ugi.ts` lays the referee's answers over them.

import { openingIn, type Game } from '@ludus/match';
import {
  adjudicate,
  adjudicationOptions,
  startAdjudication,
  type Adjudication,
  type AdjudicationOptions,
} from '../engines/adjudication.ts';
import { lossBy, outcomeOf, type Ending } from '../engines/ending.ts';
import type { EngineView } from '../engines/protocol.ts';

export type Options = AdjudicationOptions & Readonly<{ movesPerTurn: number | null }>;

export interface State extends EngineView {
  readonly moves: string[];
  readonly adjudication: Adjudication;
  ending: Ending | null;
}

export function viewOfOpening(opening = 'startpos'): Pick<State, 'start' | 'moves'> {
  const [start = '', moves] = opening.split(' moves ');
  return { start, moves: moves?.split(' ') ?? [] };
}

export const rules: Game<State, string, Options, EngineView, never> = {
  name: 'ugi',
  summary: 'Any game of two, for UGI engines. The one that is named with --referee knows the rules',
  rulesVersion: 1,
  seats: { min: 2, max: 2 },
  options: {
    movesPerTurn: {
      kind: 'integer',
      summary: 'the most moves of a side in a row, for a referee that does not list the legal ones',
      min: 1,
      max: 10_000,
      default: null,
    },
    ...adjudicationOptions(1000),
  },
  defaults: { moveMs: 100, memoryMb: 1024, onIllegal: 'forfeit' },

  setup: (_seats, options) => ({
    ...viewOfOpening(openingIn(options)),
    adjudication: startAdjudication(options),
    ending: null,
  }),

  toAct: () => [],
  view: ({ start, moves }) => ({ start, moves }),
  whyIllegal: () => undefined,

  apply(state, turn, _random, assessment) {
    const seat = turn.findIndex((move) => move !== null);
    const movesMade = state.moves.push(turn[seat] ?? '') >> 1;
    const ply = { seat, assessment, movesMade, makesProgress: false };
    state.ending = adjudicate(state.adjudication, ply);
    return [];
  },

  applyFault(state, seat, { kind }) {
    state.ending = lossBy(kind, seat, state.ending);
    return [];
  },

  outcome: ({ ending }) => outcomeOf(ending),
};
