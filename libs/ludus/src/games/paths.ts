import { InputError } from '@ludus/contracts';
import { existsSync, readdirSync, statSync } from 'node:fs';
import path from 'node:path';

const MODULE = /\.[cm]?[jt]s$/i;
const MAIN_FILES = ['game.ts', 'game.js', 'game.mts', 'game.mjs'];
const NOT_A_BOT = /^[._]|^node_modules$|^readme|^licen[cs]e|\.(md|txt|json|ya?ml|d\.ts)$/i;

/** The module that GAME names, unless it can only be the name of a game. */
export function gameFileAt(text: string): string | undefined {
  const isPath = /^[.~]|[/\\]/.test(text) || MODULE.test(text);
  let problem: string;
  if (!existsSync(text)) problem = `there is no file or folder "${text}"`;
  else if (statSync(text).isDirectory()) {
    const names = readdirSync(text);
    const [main] = MAIN_FILES.flatMap((file) =>
      names.filter((name) => name.toLowerCase() === file),
    );
    if (main !== undefined) return path.join(text, main);
    problem = `the folder "${text}" holds no game.ts or game.js`;
  } else if (MODULE.test(text)) return text;
  else problem = `"${text}" is no game: that is a TypeScript or JavaScript module, or its folder`;
  if (isPath) throw new InputError(problem);
  return undefined;
}

export function requireGameFile(text: string): string {
  const file = gameFileAt(text);
  if (file === undefined) throw new InputError(`"${text}" is not the path of a game`);
  return file;
}

/** Each file or folder in the `bots` folder beside a game. */
export function botsBeside(gameFile: string): string[] {
  const folder = path.join(path.dirname(gameFile), 'bots');
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder)
    .filter((name) => !NOT_A_BOT.test(name))
    .toSorted()
    .map((name) => path.join(folder, name));
}
