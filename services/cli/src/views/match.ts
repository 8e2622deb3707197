import type { Conditions, Match, PublicReplay } from '@ludus/contracts';
import type { BundledGame } from '@ludus/games';
import { positions, type LogEntry, type Seat, type Turn } from '@ludus/match';
import { asLine, counted } from '../terminal.ts';
import { describeFault } from './faults.ts';

export const seatLetter = (seat: Seat) => String.fromCharCode('A'.charCodeAt(0) + seat);

export interface ShownMatch {
  readonly game: BundledGame;
  readonly conditions: Conditions;
  readonly match: Pick<Match, 'seed' | 'seats'>;
  readonly replay: PublicReplay;
}

/** Such as "mine wins 3-1 against nearest". */
export function describeResult(seats: Match['seats']): string {
  const ranked = seats.toSorted((one, other) => one.rank - other.rank);
  const winners = ranked.filter(({ rank }) => rank === 1);
  const names = (list: typeof seats) => list.map(({ bot }) => asLine(bot)).join(', ');
  const scores = ranked.map(({ score }) => score).join('-');
  if (winners.length === seats.length) return `draw ${scores} between ${names(seats)}`;
  return `${names(winners)} wins ${scores} against ${names(ranked.slice(winners.length))}`;
}

export function describeAction({ game }: ShownMatch, turn: Turn | undefined, seat: Seat): string {
  const action = turn?.[seat] ?? null;
  return action === null ? '-' : game.describeAction(action);
}

function positionsOf({ game, conditions, match, replay }: ShownMatch) {
  return positions(
    game.rules,
    { seats: match.seats.length, options: conditions.options, seed: match.seed },
    replay,
  );
}

export function drawAfter(shown: ShownMatch, wanted: number): string[] {
  for (const { turn, state } of positionsOf(shown))
    if (turn === wanted) return shown.game.drawText(state);
  return [];
}

function turnLine(shown: ShownMatch, turn: number): string {
  const cells = shown.match.seats.map((_, seat) => {
    const action = turn === 0 ? 'start' : describeAction(shown, shown.replay.turns[turn - 1], seat);
    const cpuMs = (shown.replay.cpuMicros[seat]?.[turn] ?? 0) / 1000;
    return `${seatLetter(seat)} ${action.padEnd(6)}${cpuMs.toFixed(2).padStart(8)} ms`;
  });
  return `${String(turn).padStart(4)}  ${cells.join('    ')}`;
}

function remarks({ match, replay }: ShownMatch, logs: readonly LogEntry[], turn: number): string[] {
  const now = <Entry extends { turn: number }>(entries: readonly Entry[]) =>
    entries.filter((entry) => entry.turn === turn);
  return [
    ...now(logs).flatMap(({ seat, text }) =>
      text
        .replace(/\r?\n$/, '')
        .split(/\r?\n/)
        .map((line) => `${seatLetter(seat)}| ${line}`),
    ),
    ...now(replay.substitutions).map(({ seat, reason }) =>
      asLine(`${seatLetter(seat)}'s move was substituted: ${reason}`),
    ),
    ...now(replay.faults).flatMap((fault) =>
      describeFault(match.seats[fault.seat]?.bot ?? '', fault),
    ),
  ].map((line) => `      ${line}`);
}

/** The start, every turn with its CPU time, log and faults, the end, and the result. */
export function* matchLines(
  shown: ShownMatch,
  logs: readonly LogEntry[],
  everyBoard: boolean,
): Generator<string> {
  const { game, match, replay } = shown;
  yield match.seats.map(({ bot }, seat) => `${seatLetter(seat)} = ${asLine(bot)}`).join(', ');
  for (const { turn, state } of positionsOf(shown)) {
    if (turn === 0) yield* ['', ...game.drawText(state), ''];
    yield* [turnLine(shown, turn), ...remarks(shown, logs, turn)];
    if (turn > 0 && (everyBoard || turn === replay.turns.length))
      yield* ['', ...game.drawText(state), ''];
  }
  yield `After ${counted(replay.turns.length, 'turn')}: ${describeResult(match.seats)}`;
}
