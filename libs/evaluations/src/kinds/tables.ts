import { InputError } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';

export function seatsAt(
  { min, max }: GameFacts['rules']['seats'],
  wanted: number | undefined,
  entrants = 2,
): number {
  if (wanted === undefined) return Math.max(min, Math.min(entrants, max));
  if (min <= wanted && wanted <= max) return wanted;
  throw new InputError(
    `this game has ${min === max ? min : `${min} to ${max}`} seats, not ${wanted}`,
  );
}

/** The bot under test has one seat, and its opponent all the others. */
export const tableOf = (tested: number, opponent: number, seats: number) => [
  tested,
  ...new Array<number>(seats - 1).fill(opponent),
];
