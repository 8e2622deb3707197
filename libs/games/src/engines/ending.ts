import type { Seat } from '@ludus/match';

/** How a match of two engines has ended. */
export interface Ending<Reason extends string = string> {
  readonly reason: Reason;
  /** By seat. If it is neither or both, the match is drawn. */
  readonly lost: readonly [boolean, boolean];
}

export const drawBy = <Reason extends string>(reason: Reason): Ending<Reason> => ({
  reason,
  lost: [false, false],
});

export const lossBy = <Reason extends string>(
  reason: Reason,
  seat: Seat,
  earlier?: Ending | null,
): Ending<Reason> => ({
  reason,
  lost: [seat === 0 || earlier?.lost[0] === true, seat === 1 || earlier?.lost[1] === true],
});

export const winnerOf = ({ lost: [first, second] }: Ending): Seat | undefined =>
  first === second ? undefined : Number(first);

export function outcomeOf(ending: Ending | null) {
  if (!ending) return undefined;
  const winner = winnerOf(ending);
  return [0, 1].map((seat) =>
    winner === undefined
      ? { rank: 1, score: 0.5 }
      : { rank: seat === winner ? 1 : 2, score: Number(seat === winner) },
  );
}
