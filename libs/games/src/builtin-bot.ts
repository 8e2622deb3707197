import type { BuiltinBot } from './game.ts';

export function builtin(name: string, source: string, summary: string): BuiltinBot {
  return { name, summary, file: `${name}.js`, source };
}
