import { describeAction, drawAfter, isSameMatch, seatLetter, type ShownMatch } from '@ludus/ludus';
import { asLine, describeFault, describeResult } from '@ludus/ludus/text';

/** Nothing if it was not this seat's turn, or if another's fault ended the match before its move. */
function deedOf(shown: ShownMatch, turn: number, seat: number): string | undefined {
  const actions = shown.replay.turns[turn - 1];
  // The move comes first, since some games let a bot play on after a fault.
  if ((actions?.[seat] ?? null) !== null) return describeAction(shown, actions, seat);
  const fault = shown.replay.faults.findLast((each) => each.seat === seat && each.turn <= turn);
  if (!fault) return undefined;
  return fault.excused ? 'no move' : `a fault (${fault.kind})`;
}

function partingAt(before: ShownMatch, now: ShownMatch, turn: number): string[] {
  const changes = before.match.seats.flatMap(({ bot }, seat) => {
    const [old, changed] = [deedOf(before, turn, seat), deedOf(now, turn, seat)];
    if (old === undefined || changed === undefined || old === changed) return [];
    return `${asLine(bot)} (${seatLetter(seat)}) played ${old}, and now plays ${changed}`;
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
  if (isSameMatch(before, now)) return [describeResult(now.match.seats), ...faults];
  return [
    ...(turn === undefined ? [] : partingAt(before, now, turn)),
    '',
    `Before: ${describeResult(before.match.seats)}`,
    `Now:    ${describeResult(now.match.seats)}`,
    ...faults,
  ];
}
