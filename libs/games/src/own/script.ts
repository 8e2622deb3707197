// What a user's game's script is given, and what is taken from it, wherever it runs.

import { defineGame, rankByScore, type GameDefinition } from '@ludus/match';

/** The script is the body of a function with these parameters. */
export const SCRIPT_PARAMETERS = ['module', 'exports', 'require', 'console', 'Math', 'process'];

const unseeded = () => {
  throw new Error(
    'Math.random would spoil replays; use the `random` that setup and apply are given',
  );
};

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

export function runScript(script: (...scope: unknown[]) => unknown, log: Console): GameDefinition {
  const module = { exports: {} };
  const math: unknown = Object.create(Math, { random: { value: unseeded } });
  script(module, module.exports, () => ({ defineGame, rankByScore }), log, math, undefined);
  return defineGame(gameAmong(module.exports) as GameDefinition);
}
