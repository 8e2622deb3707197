// Runs a user's game's script in this process. Nothing here confines it.

import { InputError, type GameVersion } from '@ludus/contracts';
import {
  SCRIPT_PARAMETERS,
  completeGame,
  runScript,
  type CallWatcher,
  type PlayableGame,
} from '@ludus/games';
import { excerpt, type GameDefinition } from '@ludus/match';
import { inspect } from 'node:util';
import { compileFunction } from 'node:vm';
import { PROGRAM_FILE, locateInStack, type ProgramPart } from '../bots/script.ts';

export interface GameCode extends GameVersion {
  /** A CommonJS module that requires nothing but `ludus`. */
  readonly script: ProgramPart;
}

export function describeThrown(script: ProgramPart, thrown: unknown): string {
  if (!(thrown instanceof Error)) return excerpt(inspect(thrown, { breakLength: Infinity }));
  const source = locateInStack({ protocol: '', parts: [script] }, thrown.stack ?? '');
  return excerpt(String(thrown)) + (source ? ` (${source.file}:${source.line})` : '');
}

export function evaluateScript(script: ProgramPart, log: Console): GameDefinition {
  const load = compileFunction(script.code, SCRIPT_PARAMETERS, { filename: PROGRAM_FILE });
  return runScript(load as Parameters<typeof runScript>[0], log);
}

export function evaluateGame(
  { hash, outline, script }: GameCode,
  log: Console,
  watcher: Omit<CallWatcher, 'describe'>,
): PlayableGame {
  return completeGame(evaluateScript(script, log), outline, hash, {
    ...watcher,
    describe: (thrown) => describeThrown(script, thrown),
  });
}

/** A user's game has broken its contract. Trying again would not help, and no bot is to blame. */
export class GameError extends InputError {
  constructor(
    game: string,
    readonly problem: string,
    /** None if no match has begun. */
    readonly seed: number | null,
  ) {
    const where = seed === null ? '' : `in the match with seed ${seed}, `;
    super(`the game ${game} is broken: ${where}${problem}`);
  }
}

/** The game is sound, but cannot have the openings that were asked for. That ends an evaluation in the same way. */
export class UnfitOpening extends GameError {
  constructor(problem: string) {
    super('', problem, null);
    this.message = problem;
  }
}
