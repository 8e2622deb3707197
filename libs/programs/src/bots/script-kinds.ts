import type { BotFile } from '@ludus/contracts';
import { parse } from 'acorn';
import { parsesAsScript } from './script.ts';
import { scan } from './scan.ts';
import { textOf } from './text.ts';

export const isScript = (path: string) => /\.[cm]?[jt]s$/i.test(path) && !/\.d\.ts$/i.test(path);
export const isTypeScript = (path: string) => /\.[cm]?ts$/i.test(path);

function parsesAsModule(text: string): boolean {
  try {
    parse(text, { ecmaVersion: 'latest', sourceType: 'module' });
    return true;
  } catch {
    return false;
  }
}

/** What the engine takes as a script is one. A module with a mistake stays a module, to be reported as such. */
export function isModule(file: BotFile): boolean {
  const text = textOf(file);
  if (!/\b(import|export)\b/.test(text) || parsesAsScript(text)) return false;
  return scan(file).hasModuleSyntax || parsesAsModule(text);
}

/** Whether it cannot load without another of the bot's files that it asks `require` for. */
export const requiresOwnFiles = (file: BotFile) =>
  textOf(file).includes('require') &&
  scan(file).needsToLoad.has('require') &&
  scan(file).imports.some((name) => name.startsWith('.'));

/** Whether it has a `return` outside any function. */
export function isFunctionBody(file: BotFile): boolean {
  const text = textOf(file);
  if (!/\breturn\b/.test(text) || parsesAsScript(text)) return false;
  if (parsesAsScript(`(function () {${text}\n})`)) return true;
  // Types, or a mistake, keep the engine from telling.
  return /^return\b/m.test(text);
}
