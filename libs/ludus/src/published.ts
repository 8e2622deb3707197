// What `import … from 'ludus'` gives. A game imports it too, so the rest is loaded only when Ludus is opened.

import type {
  CallOptions,
  CompareRequest,
  CompareResult,
  GateRequest,
  GateResult,
  JudgeRequest,
  JudgeResult,
  OpenOptions,
  RunRequest,
  RunResult,
  TuneRequest,
  TuneResult,
} from './published-types.ts';

export { InputError, ServiceError } from '@ludus/contracts/errors';
export { defineGame, rankByScore } from '@ludus/match/define-game';
export type * from '@ludus/match/define-game';
export type * from './published-types.ts';

/** Each call takes its command's arguments and flags as fields, and returns what the command prints with --json. */
export interface Ludus {
  /** Plays a round robin, and gives the standings. */
  run(request: RunRequest, options?: CallOptions): Promise<RunResult>;
  /** Plays until it can say whether the candidate is stronger. */
  compare(request: CompareRequest, options?: CallOptions): Promise<CompareResult>;
  /** Fails a change that makes a bot weaker, and plays nothing if the bot has not changed. */
  gate(request: GateRequest, options?: CallOptions): Promise<GateResult>;
  /** Gives each bot a pass or a fail against every opponent. */
  judge(request: JudgeRequest, options?: CallOptions): Promise<JudgeResult>;
  /** Searches a bot's parameters, and then compares the values found with its own. */
  tune(request: TuneRequest, options?: CallOptions): Promise<TuneResult>;
  /** Stops the calls under way, as their signals would, and waits for them to end. */
  close(): Promise<void>;
}

/** Opens a store on this machine, or a server. What is not given has the default that it has for the command. */
export async function openLudus(options: OpenOptions = {}): Promise<Ludus> {
  const { openForProgram } = await import('./for-programs.ts');
  return openForProgram(options);
}
