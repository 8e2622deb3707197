import { asLine } from '../terminal.ts';
import { describeFault } from './faults.ts';
import { describeAction, describeResult, drawAfter, seatLetter, type ShownMatch } from './match.ts';

/** A fault's message and line may change without changing the match. */
export function endsAlike(one: ShownMatch, other: ShownMatch): boolean {
  const ending = ({ match }: ShownMatch) =>
    JSON.stringify(match.seats.map(({ rank, score, fault }) => [rank, score, fault?.kind]));
  return ending(one) === ending(other);
}

function partingAt(before: ShownMatch, now: ShownMatch, turn: number): string[] {
  const changes = before.match.seats.flatMap(({ bot }, seat) => {
    const [old, changed] = [before, now].map((shown) =>
      describeAction(shown, shown.replay.turns[turn - 1], seat).replace(/^-$/, 'no move'),
    );
    return old === changed
      ? []
      : `${asLine(bot)} (${seatLetter(seat)}) played ${old ?? ''}, and now plays ${changed ?? ''}`;
  });
  return [
    '',
    `The first move that differs is on turn ${turn}, from this position:`,
    '',
    ...drawAfter(before, turn - 1),
    '',
    ...changes,
  ];
}

/** Where two plays of one match part, if their moves do, and how each ended. */
export function describeDifference(
  before: ShownMatch,
  now: ShownMatch,
  turn: number | undefined,
): string[] {
  const faults = now.match.seats.flatMap(({ bot, fault }) =>
    fault ? describeFault(bot, fault) : [],
  );
  if (turn === undefined && endsAlike(before, now))
    return [describeResult(now.match.seats), ...faults];
  return [
    ...(turn === undefined ? [] : partingAt(before, now, turn)),
    '',
    `Before: ${describeResult(before.match.seats)}`,
    `Now:    ${describeResult(now.match.seats)}`,
    ...faults,
  ];
}
