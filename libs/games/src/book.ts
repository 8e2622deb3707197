import type { OptionValues } from '@ludus/match';

/** A line of a file is not what it should be. */
export class LineError extends Error {
  constructor(
    readonly line: number,
    readonly problem: string,
  ) {
    super(`line ${line}: ${problem}`);
  }
}

/** Is fed a file one line at a time, so that it may have millions. Throws a LineError. */
export interface LineReader {
  read(text: string, line: number): void;
  end(): void;
}

export interface Opening {
  /** One line, which a match gets as its option `opening`. */
  readonly text: string;
  /** Openings with the same lead to the same position, and are one entry of their book. */
  readonly key: string;
}

/** Of a game that can start from the entries of a book. */
export interface BookFormat {
  createReader(options: OptionValues, take: (opening: Opening) => void): LineReader;
  /** A server takes a book as it was packed, so an entry is checked again before it is played. */
  whyUnplayable(text: string, options: OptionValues): string | undefined;
}

export const isRemark = (text: string) => /^\s*([#;%]|\/\/|$)/.test(text);
