import { DECIMAL, excerpt } from '@ludus/match';

/** A referee has broken its protocol or a limit. It is never a bot's fault. The message goes on from "its referee". */
export class RefereeFailure extends Error {
  constructor(
    problem: string,
    /** What it said of this itself, in place of its log. */
    readonly words?: string,
  ) {
    super(problem);
  }
}

export const NEEDS_CASES = 'needs cases: give a folder of them with --cases';

export const quoted = (line: string) => JSON.stringify(excerpt(line, 100));

/** The seat that a referee names, counted from 0. */
export function seatNamed(text: string | undefined, seats: number, line: string): number {
  if (text !== undefined && /^\d+$/.test(text) && Number(text) < seats) return Number(text);
  throw new RefereeFailure(`named a seat that a match of ${seats} does not have: ${quoted(line)}`);
}

/** Nothing for text that is no finite decimal number. */
export function parseScore(text: string | undefined): number | undefined {
  return text !== undefined && DECIMAL.test(text) && Number.isFinite(Number(text))
    ? Number(text) + 0
    : undefined;
}
