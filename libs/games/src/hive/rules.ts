import { randomBelow, type Game, type Seat } from '@ludus/match';
import { whyIllegalIn } from './illegal.ts';
import { MOST_BEFORE_QUEEN, actionsIn } from './moves.ts';
import {
  PASS,
  START,
  after,
  keyOf,
  moverOf,
  surrounded,
  type Action,
  type Position,
} from './position.ts';

export type Options = Readonly<{
  openingPlies: number;
  tournamentOpening: boolean;
  maxPlies: number;
  searchSeconds: number;
  searchDepth: number | null;
}>;

export interface State {
  readonly tournamentOpening: boolean;
  readonly maxPlies: number;
  position: Position;
  readonly history: Action[];
  /** How often each position has occurred since the last placement, which cannot be undone. */
  occurrences: Record<string, number>;
  isRepeated: boolean;
  /** The seats whose queens are surrounded, or that have forfeited. */
  readonly losers: Seat[];
}

/** Nothing is hidden. */
export interface View extends Position {
  readonly seat: Seat;
  /** Every ply so far, with those of the seeded opening. */
  readonly history: readonly Action[];
}

/** Both seats hear each ply. */
export type Event = Action;

const REPETITIONS_TO_DRAW = 3;

export function stateAt(
  position: Position,
  history: readonly Action[],
  { tournamentOpening, maxPlies }: Pick<Options, 'tournamentOpening' | 'maxPlies'>,
): State {
  return {
    tournamentOpening,
    maxPlies,
    position,
    history: [...history],
    occurrences: {},
    isRepeated: false,
    losers: [],
  };
}

function advance(state: State, action: Action): void {
  state.position = after(state.position, action);
  state.history.push(action);
  state.losers.push(...surrounded(state.position));
  if (action[0] === 'play') state.occurrences = {};
  const key = keyOf(state.position);
  const count = (state.occurrences[key] ?? 0) + 1;
  state.occurrences[key] = count;
  state.isRepeated = count >= REPETITIONS_TO_DRAW;
}

const isOver = ({ losers, isRepeated, position, maxPlies }: State) =>
  losers.length > 0 || isRepeated || position.ply >= maxPlies;

export const rules: Game<State, Action, Options, View, Event> = {
  name: 'hive',
  summary: "Two players place and move insects on hexagons, to surround the other's queen",
  rulesVersion: 1,
  seats: { min: 2, max: 2 },
  options: {
    openingPlies: {
      kind: 'integer',
      summary: 'placements drawn from the seed before the bots take over; none is a queen',
      min: 0,
      max: 2 * MOST_BEFORE_QUEEN,
      default: 4,
    },
    tournamentOpening: {
      kind: 'boolean',
      summary: "forbids the queen on a side's first turn, as UHP engines do",
      default: false,
    },
    maxPlies: {
      kind: 'integer',
      summary: 'the match is drawn after this many plies',
      min: 8,
      max: 10_000,
      default: 300,
    },
    searchSeconds: {
      kind: 'integer',
      summary: 'a UHP engine is asked for "bestmove time" with this',
      min: 1,
      max: 3600,
      default: 1,
    },
    searchDepth: {
      kind: 'integer',
      summary: 'if set, it is asked for "bestmove depth" with this instead',
      min: 1,
      max: 64,
      default: null,
    },
  },
  defaults: { moveMs: 60_000, memoryMb: 512, onIllegal: 'forfeit' },

  setup(_seats, options, random) {
    const state = stateAt(START, [], options);
    while (state.position.ply < options.openingPlies) {
      const choices = actionsIn(state.position, true).filter(([, bug]) => bug !== 'Q');
      advance(state, choices[randomBelow(random, choices.length)] ?? PASS);
    }
    return state;
  },

  toAct: ({ position }) => [moverOf(position)],

  view: ({ position, history }, seat) => ({ seat, ...position, history }),

  whyIllegal: ({ position, tournamentOpening }, _seat, action) =>
    whyIllegalIn(position, action, tournamentOpening),

  legalActions: (state) =>
    isOver(state) ? [] : actionsIn(state.position, state.tournamentOpening),

  apply(state, turn) {
    const seat = moverOf(state.position);
    const action = turn[seat];
    if (!action) throw new Error(`hive: seat ${seat} chose no action`);
    advance(state, action);
    return [{ to: 'all', event: action }];
  },

  applyFault(state, seat) {
    state.losers.push(seat);
    return [];
  },

  outcome(state) {
    if (!isOver(state)) return undefined;
    const beats = (seat: Seat) => state.losers.includes(1 - seat) && !state.losers.includes(seat);
    return [0, 1].map((seat) => ({ rank: beats(1 - seat) ? 2 : 1, score: Number(beats(seat)) }));
  },
};
