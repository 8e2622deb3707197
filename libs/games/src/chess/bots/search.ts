// A small UCI engine: alpha-beta with captures searched to the end. It turns any time into nodes, so it reads no clock.

import {
  KING,
  PAWN,
  SQUARES,
  candidateMoves,
  fileOf,
  isInCheck,
  legalMoves,
  pieceOn,
  play,
  rankOf,
  signOf,
  type Move,
  type Position,
} from '../board.ts';
import { START_FEN, makeEpd, makeUci, parseFen, playUci, splitOpening } from '../fen.ts';

/** By kind. */
const VALUES = [0, 100, 320, 330, 500, 900, 0];
const PULL_TO_CENTRE = [0, 3, 10, 6, 2, 2, -4];
const MATE = 100_000;
const MAX_DEPTH = 32;
const USUAL_NODES = 1000;
/** A tenth of what a laptop manages. */
const NODES_PER_MS = 30;
/** With less on the board, the kings come out and the pawns run. */
const ENDGAME_MATERIAL = 2600;

let chess960 = false;
let root = parseFen(START_FEN, false);
/** The positions of the game so far, and the command that led to the last. */
let seen = new Set<string>();
let known = '';
let nodes = 0;
let mostNodes = 0;

function evaluate(position: Position): number {
  let [score, inEndgame, material] = [0, 0, 0];
  for (const square of SQUARES) {
    const piece = pieceOn(position, square);
    if (piece === 0) continue;
    const [kind, sign] = [Math.abs(piece), Math.sign(piece)];
    const centre = 7 - Math.abs(fileOf(square) - 3.5) - Math.abs(rankOf(square) - 3.5);
    material += VALUES[kind] ?? 0;
    score += sign * ((VALUES[kind] ?? 0) + centre * (PULL_TO_CENTRE[kind] ?? 0));
    if (kind === KING) inEndgame += sign * centre * 14;
    if (kind === PAWN) inEndgame += sign * 12 * (sign > 0 ? rankOf(square) : 7 - rankOf(square));
  }
  return signOf(position.turn) * (material < ENDGAME_MATERIAL ? score + inEndgame : score);
}

/** Above 0 for a capture or a promotion, and the higher the more it promises. */
function gainOf(position: Position, { from, to, promotion }: Move): number {
  const taken = Math.max(0, -pieceOn(position, to) * signOf(position.turn));
  const won = (VALUES[taken] ?? 0) + (VALUES[promotion] ?? 0);
  return won && won - Math.abs(pieceOn(position, from));
}

function search(
  position: Position,
  depth: number,
  ply: number,
  floor: number,
  beta: number,
): number {
  nodes++;
  if (ply <= 2 && seen.has(makeEpd(position, chess960))) return 0;
  const onlyCaptures = depth <= 0 && !isInCheck(position);
  let alpha = onlyCaptures ? Math.max(floor, evaluate(position)) : floor;
  if (alpha >= beta || nodes > mostNodes || ply > MAX_DEPTH) return alpha;
  const moves = candidateMoves(position)
    .map((move) => ({ move, gain: gainOf(position, move) }))
    .filter(({ gain }) => !onlyCaptures || gain > 0)
    .sort((one, other) => other.gain - one.gain);
  let hasMoved = false;
  for (const { move } of moves) {
    const next = play(position, move);
    if (!next) continue;
    hasMoved = true;
    alpha = Math.max(alpha, -search(next, depth - 1, ply + 1, -beta, -alpha));
    if (alpha >= beta) break;
  }
  if (hasMoved || onlyCaptures) return alpha;
  return isInCheck(position) ? ply - MATE : 0;
}

function describe(score: number): string {
  const plies = MATE - Math.abs(score);
  return plies > 2 * MAX_DEPTH ? `cp ${score}` : `mate ${Math.sign(score) * Math.ceil(plies / 2)}`;
}

function go(words: readonly string[]): string {
  const given = (name: string) =>
    words.includes(name) ? Number(words[words.indexOf(name) + 1]) : undefined;
  const ms = given('movetime') ?? (given(root.turn === 0 ? 'wtime' : 'btime') ?? Infinity) / 30;
  const usual = given('depth') === undefined ? USUAL_NODES : Infinity;
  [nodes, mostNodes] = [0, Math.min(given('nodes') ?? usual, ms * NODES_PER_MS)];
  // Shuffled, so that among equal moves the seed decides.
  const moves = legalMoves(root)
    .map((move) => ({ move, lot: Math.random() }))
    .sort((one, other) => one.lot - other.lot)
    .map(({ move }) => move);
  let info = '';
  for (let depth = 1; depth <= Math.min(given('depth') ?? MAX_DEPTH, MAX_DEPTH); depth++) {
    let best = -Infinity;
    for (const [index, move] of [...moves.entries()]) {
      const score = -search(play(root, move) ?? root, depth - 1, 1, -Infinity, -best);
      if (nodes > mostNodes) break;
      if (score <= best) continue;
      best = score;
      moves.unshift(...moves.splice(index, 1));
      info = `info depth ${depth} score ${describe(score)} nodes ${nodes}\n`;
    }
    if (nodes > mostNodes) break;
  }
  return `${info}bestmove ${moves[0] ? makeUci(root, moves[0], chess960) : '0000'}`;
}

/** A command mostly adds two moves to the one before. */
function setPosition(command: string): void {
  const { fen, moves } = splitOpening(command);
  const goesOn = command.startsWith(`${known} `);
  if (!goesOn) [root, seen] = [parseFen(fen, chess960), new Set()];
  for (const move of moves.slice(goesOn ? splitOpening(known).moves.length : 0)) {
    seen.add(makeEpd(root, chess960));
    root = playUci(root, move, chess960)?.next ?? root;
  }
  known = command;
}

export function onLine(line: string): string | undefined {
  const [command, ...words] = line.split(' ');
  if (command === 'uci') return 'option name UCI_Chess960 type check default false\nuciok';
  if (command === 'isready') return 'readyok';
  if (command === 'setoption') chess960 = line.endsWith('UCI_Chess960 value true');
  if (command === 'position') setPosition(words.join(' '));
  return command === 'go' ? go(words) : undefined;
}
