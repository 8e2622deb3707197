import type { Random, Seat } from './game.ts';

/**
 * Chris Doty-Humphrey's sfc32, keyed by a seed of up to 53 bits and a stream number. Stored replays
 * depend on its exact output. Its source text also runs inside isolates as `Math.random`, so it may
 * refer to nothing outside itself, which rules out a library.
 */
export function createRandom(seed: number, stream: number): Random {
  let a = seed | 0;
  let b = (seed / 0x100000000) | 0;
  let c = stream | 0;
  let counter = 1;
  const next = () => {
    const output = (((a + b) | 0) + counter) | 0;
    counter = (counter + 1) | 0;
    a = b ^ (b >>> 9);
    b = (c + (c << 3)) | 0;
    c = (((c << 21) | (c >>> 11)) + output) | 0;
    return (output >>> 0) / 0x100000000;
  };
  // Neighbouring seeds start alike, and need some rounds to drift apart.
  for (let round = 0; round < 15; round++) next();
  return next;
}

export function randomBelow(random: Random, bound: number): number {
  return Math.floor(random() * bound);
}

export const CHANCE_STREAM = 0;
export const SUBSTITUTE_STREAM = 1;
export const OPENING_STREAM = -1;

/** By seat, not by bot, so that a bot's name or place in a list changes nothing. */
export function botStream(seat: Seat): number {
  return 2 + seat;
}

/** 48 bits, shared by every rotation of the sample and by that sample of every pairing. */
export function sampleSeed(evaluationSeed: number, sample: number): number {
  const random = createRandom(evaluationSeed, sample);
  return randomBelow(random, 2 ** 16) * 2 ** 32 + randomBelow(random, 2 ** 32);
}

/** Which entrant of a pairing sits in a seat, by its place there: each rotation moves all of them along by one. */
export function entrantInSeat(seat: Seat, rotation: number, seats: number): number {
  return (seat + rotation) % seats;
}
