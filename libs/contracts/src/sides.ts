// A side is a seat of a two-seat game. A bot may be written for only one of them.

import { entrantInSeat } from '@ludus/match';
import { InputError } from './errors.ts';

interface Seating {
  readonly name: string;
  readonly seats: { readonly max: number };
  /** What the game calls its seats, in lower case. */
  readonly sides?: readonly string[];
}

/** A bot, by its manifest or as an entrant. */
export interface Sided {
  /** Counted from 1. Left out for a bot that can take any seat. */
  readonly seats?: readonly number[] | undefined;
}

export const sideName = ({ sides }: Partial<Seating>, seat: number) =>
  sides?.[seat] ?? `seat ${seat + 1}`;

export const canSit = ({ seats }: Sided, seat: number) => seats?.includes(seat + 1) ?? true;

/** Reads a bot's setting: names of sides or numbers from 1, as a list or in one text. */
export function parseSeats(
  game: Seating,
  given: string | readonly string[] | undefined,
): { seats?: number[] } {
  if (given === undefined) return {};
  if (game.seats.max !== 2)
    throw new InputError(`"seats" is for games of two seats, and ${game.name} may have more`);
  const sides = game.sides ?? [];
  const words = [given].flat().flatMap((text) => text.match(/[^\s,;[\]]+/g) ?? []);
  const seats = new Set(
    words.map((word) =>
      /^[12]$/.test(word) ? Number(word) : sides.indexOf(word.toLowerCase()) + 1,
    ),
  );
  if (seats.size === 0 || seats.has(0)) {
    throw new InputError(
      `"seats" may list ${[...sides, '1'].join(', ')} and 2, not "${words.join(', ')}"`,
    );
  }
  // Both seats are the same as no setting.
  return seats.size === 1 ? { seats: [...seats] } : {};
}

/** The rotations of a pairing in which every member has a seat that it can take. */
export function rotationsOf(members: readonly Sided[]): number[] {
  const seats = [...members.keys()];
  return seats.filter((rotation) =>
    seats.every((seat) => canSit(members[entrantInSeat(seat, rotation, seats.length)] ?? {}, seat)),
  );
}

/** The same for a pairing as it is stored, by its entrants' numbers. */
export function rotationsIn(
  { entrants }: { readonly entrants: readonly Sided[] },
  members: readonly number[],
): number[] {
  return rotationsOf(members.map((entrant) => entrants[entrant] ?? {}));
}
