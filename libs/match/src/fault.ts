export const FAULT_KINDS = ['timeout', 'memory', 'crash', 'illegal'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

export interface SourceLine {
  readonly file: string;
  readonly line: number;
  readonly text: string;
}

/** Something a bot did wrong. It is a result; our own failures are thrown instead. */
export interface Fault {
  readonly kind: FaultKind;
  readonly message: string;
  readonly source?: SourceLine;
  /** An illegal reply that was no move at all, where the rules tell that from a wrong move. */
  readonly malformed?: true;
}

export interface TimedFault extends Fault {
  /** Counted from 1; 0 is the bot's start-up. */
  readonly turn: number;
}

/** Bots choose much of a fault's text, and faults are stored for ever. */
export function excerpt(text: string, maxLength = 300): string {
  return text.length > maxLength ? `${text.slice(0, maxLength - 1)}…` : text;
}
