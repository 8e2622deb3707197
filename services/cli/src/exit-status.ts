export const EXIT = {
  done: 0,
  /** The answer is no, as for a replay that does not verify. */
  no: 1,
  badInput: 2,
  /** No answer yet when time ran out. */
  undecided: 3,
  failed: 4,
  /** What a shell reports for Ctrl-C, so that a script does not take half a run for a whole one. */
  interrupted: 130,
} as const;
