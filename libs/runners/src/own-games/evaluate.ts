// Runs a user's game's script in this process. Nothing here confines it.

import type { GameVersion } from '@ludus/contracts';
import { completeGame, type BundledGame, type CallWatcher } from '@ludus/games';
import { defineGame, excerpt, rankByScore, type GameDefinition } from '@ludus/match';
import { inspect } from 'node:util';
import { compileFunction } from 'node:vm';
import { PROGRAM_FILE, locateInStack, type ProgramPart } from '../isolate/program.ts';

export interface GameCode extends GameVersion {
  /** A CommonJS module that requires nothing but `ludus`. */
  readonly script: ProgramPart;
}

const unseeded = () => {
  throw new Error(
    'Math.random would spoil replays; use the `random` that setup and apply are given',
  );
};
const GAME_MATH = Object.create(Math, { random: { value: unseeded } }) as Math;

export function describeThrown(script: ProgramPart, thrown: unknown): string {
  if (!(thrown instanceof Error)) return excerpt(inspect(thrown, { breakLength: Infinity }));
  const source = locateInStack({ protocol: '', parts: [script] }, thrown.stack ?? '');
  return excerpt(String(thrown)) + (source ? ` (${source.file}:${source.line})` : '');
}

/** The default export, or else the only one that looks like a game. */
function gameAmong(exported: unknown): unknown {
  const { default: chosen, ...named } = Object(exported) as Record<string, unknown>;
  const [only, rival] = [exported, ...Object.values(named)].filter(
    (value) => 'setup' in Object(value),
  );
  const game = chosen ?? (rival ? undefined : only);
  if (game === undefined)
    throw new TypeError('it must export one game, as in: export default defineGame({ … })');
  return game;
}

export function evaluateScript(script: ProgramPart, log: Console): GameDefinition {
  const module = { exports: {} };
  const scope = {
    module,
    exports: module.exports,
    require: () => ({ defineGame, rankByScore }),
    console: log,
    Math: GAME_MATH,
    process: undefined,
  };
  const load = compileFunction(script.code, Object.keys(scope), { filename: PROGRAM_FILE });
  Reflect.apply(load, undefined, Object.values(scope));
  return defineGame(gameAmong(module.exports) as GameDefinition);
}

export function evaluateGame(
  { hash, outline, script }: GameCode,
  log: Console,
  watcher: Omit<CallWatcher, 'describe'>,
): BundledGame {
  return completeGame(evaluateScript(script, log), outline, hash, {
    ...watcher,
    describe: (thrown) => describeThrown(script, thrown),
  });
}
