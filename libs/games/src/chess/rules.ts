import {
  openingIn,
  excerpt,
  randomBelow,
  type Assessment,
  type FaultKind,
  type Game,
} from '@ludus/match';
import {
  adjudicate,
  adjudicationOptions,
  startAdjudication,
  type Adjudicated,
  type Adjudication,
  type AdjudicationOptions,
} from '../engines/adjudication.ts';
import { drawBy, lossBy, outcomeOf, type Ending } from '../engines/ending.ts';
import type { EngineView } from '../engines/protocol.ts';
import { canMove, isInCheck, lacksMaterial, legalMoves, type Position } from './board.ts';
import {
  NotationError,
  START_FEN,
  makeChess960Fen,
  makeEpd,
  makeFen,
  makeUci,
  parseFen,
  playUci,
  quoted,
  splitOpening,
} from './fen.ts';

export type Options = AdjudicationOptions & Readonly<{ variant: 'standard' | 'chess960' }>;

export type Reason =
  'checkmate' | 'stalemate' | 'repetition' | 'fifty-moves' | 'material' | Adjudicated | FaultKind;

/** A game from its first position on. */
export interface Line {
  readonly chess960: boolean;
  readonly firstFen: string;
  /** In UCI's notation. */
  readonly moves: string[];
  position: Position;
  /** The positions that can still come again, with the present one last. */
  seen: string[];
}

export interface State extends Line {
  /** So many of the moves came with the opening. */
  readonly bookPlies: number;
  /** For each move since. */
  readonly assessments: (Assessment | null)[];
  readonly adjudication: Adjudication;
  ending: Ending<Reason> | null;
}

/** Nothing is hidden. */
export interface View extends EngineView {
  readonly fen: string;
}

export const isChess960 = ({ variant }: { variant?: unknown }) => variant === 'chess960';

export function startLine(fen: string, chess960: boolean): Line {
  const position = parseFen(fen, chess960);
  const epd = makeEpd(position, chess960);
  const firstFen = `${epd} ${position.halfmoves} ${position.fullmove}`;
  return { chess960, firstFen, moves: [], position, seen: [epd] };
}

export function extend(line: Line, move: string, next: Position): void {
  line.moves.push(move);
  line.position = next;
  if (next.halfmoves === 0) line.seen = [];
  line.seen.push(makeEpd(next, line.chess960));
}

/** Throws a NotationError unless it is legal. */
function extendByUci(line: Line, move: string): void {
  const played = playUci(line.position, move, line.chess960);
  if (!played) throw new NotationError(`the move ${quoted(move)} is not legal`);
  extend(line, move, played.next);
}

export const engineViewOf = ({ firstFen, moves }: Line): EngineView => ({
  start: firstFen === START_FEN ? 'startpos' : `fen ${firstFen}`,
  moves,
});

/** A draw that could be claimed is made at once, as between engines it always is. */
export function endingOf({ position, seen }: Line): Ending<Reason> | null {
  if (!canMove(position))
    return isInCheck(position) ? lossBy('checkmate', position.turn) : drawBy('stalemate');
  if (position.halfmoves >= 100) return drawBy('fifty-moves');
  if (lacksMaterial(position)) return drawBy('material');
  const present = seen.at(-1);
  return seen.filter((each) => each === present).length >= 3 ? drawBy('repetition') : null;
}

export function lineOfOpening(opening: string, chess960: boolean): Line {
  const { fen, moves } = splitOpening(opening);
  const line = startLine(fen, chess960);
  for (const move of moves) extendByUci(line, move);
  return line;
}

export const rules: Game<State, string, Options, View, never> & { sides: readonly string[] } = {
  name: 'chess',
  summary: 'Chess and Chess960, for UCI engines',
  rulesVersion: 1,
  seats: { min: 2, max: 2 },
  sides: ['white', 'black'],
  options: {
    variant: {
      kind: 'choice',
      summary: 'standard or chess960, in which the seed or a book gives the first ranks',
      choices: ['standard', 'chess960'],
      default: 'standard',
    },
    ...adjudicationOptions(null),
  },
  defaults: { moveMs: 100, memoryMb: 1024, onIllegal: 'forfeit' },

  setup(_seats, options, random) {
    const opening = openingIn(options);
    const chess960 = isChess960(options);
    const line =
      opening === undefined
        ? startLine(chess960 ? makeChess960Fen(randomBelow(random, 960)) : START_FEN, chess960)
        : lineOfOpening(opening, chess960);
    return {
      ...line,
      bookPlies: line.moves.length,
      assessments: [],
      adjudication: startAdjudication(options),
      ending: endingOf(line),
    };
  },

  toAct: ({ position }) => [position.turn],

  view: (state) => ({ fen: makeFen(state.position, state.chess960), ...engineViewOf(state) }),

  whyIllegal({ position, chess960 }, _seat, move: unknown) {
    if (typeof move !== 'string') return 'an action is a move as UCI writes it, such as "e2e4"';
    if (playUci(position, move, chess960)) return undefined;
    return `${JSON.stringify(excerpt(move, 40))} is not legal in ${makeFen(position, chess960)}`;
  },

  legalActions: ({ position, chess960 }) =>
    legalMoves(position).map((move) => makeUci(position, move, chess960)),

  apply(state, turn, _random, assessment) {
    const seat = state.position.turn;
    extendByUci(state, turn[seat] ?? '');
    state.assessments.push(assessment ?? null);
    const { fullmove, halfmoves } = state.position;
    const ply = { seat, assessment, movesMade: fullmove - 1, makesProgress: halfmoves === 0 };
    state.ending = endingOf(state) ?? adjudicate(state.adjudication, ply);
    return [];
  },

  applyFault(state, seat, { kind }) {
    state.ending = lossBy(kind, seat, state.ending);
    return [];
  },

  outcome: ({ ending }) => outcomeOf(ending),

  attributes: ({ ending }) => (ending ? { match: { ending: ending.reason } } : {}),
};
