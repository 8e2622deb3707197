// Tells a program that could play from a script that only lies beside it, by whether it takes a game's input.

import type { BotFile } from '@ludus/contracts';
import { mentions, scan } from '../bots/scan.ts';
import { isScript } from '../bots/script-kinds.ts';
import { platformOf } from './binaries.ts';
import type { Recipe } from './language.ts';
import { captures, codeOf, isThirdParty, languageOf, stemOf, withoutComments } from './sources.ts';
import { LANGUAGE_TABLE } from './table.ts';

/** A Flask viewer is no rival to a bot that reads its input. */
export type Intake = 'turns' | 'requests';

const READS_INPUT =
  /stdin(?!\s*=)|\b(raw_|file)?input\s*[(.]|\bcin\b|System\.in\b|\b(scanf|getchar|readline)\b|\b(read|readSync|readFileSync|open|get_next_line)\s*\(\s*0\b|\bwhile read\b|[(=]\s*<>/i;
/** A function's name, in a language with braces. */
const DEFINITION = /\b(\w+)\s*\([^;(){}]{0,500}\)[^;(){}=]{0,100}\{/g;
const CALL = /\b(\w+)\s*\(/g;
const KEYWORD = /^(if|for|while|switch|catch|synchronized|func|main)$/;

function recipeOfFile(file: BotFile): Recipe | undefined {
  const language = languageOf(file);
  return language && LANGUAGE_TABLE[language].recipe;
}

/** The file, and those that may be a part of its program. */
function partsOf(start: BotFile, files: readonly BotFile[]): BotFile[] {
  const recipe = recipeOfFile(start);
  const kin = files.filter((file) => !isThirdParty(file.path) && recipeOfFile(file) === recipe);
  const imports = recipe?.imports?.bind(recipe);
  // Without imports, a file is a part if a function of it is called.
  const namesOf = (file: BotFile) =>
    imports
      ? [stemOf(file.path)]
      : new Set(captures(codeOf(file), DEFINITION).filter((name) => !KEYWORD.test(name)));
  const byName = new Map<string, Set<BotFile>>();
  for (const file of imports ? kin : kin.filter((file) => !recipe?.starts(file)))
    for (const name of namesOf(file)) byName.set(name, (byName.get(name) ?? new Set()).add(file));
  const parts = new Set([start]);
  for (const part of parts) {
    for (const name of imports ? imports(part) : captures(codeOf(part), CALL)) {
      for (const file of byName.get(name) ?? []) parts.add(file);
      byName.delete(name);
    }
  }
  return [...parts];
}

const offersAct = (file: BotFile) =>
  isScript(file.path) && mentions(file, 'act') && scan(file).exports.has('act');

export function intakeOf(start: BotFile, files: readonly BotFile[]): Intake | undefined {
  if (platformOf(start) !== undefined || offersAct(start)) return 'turns';
  if (/\.jar$/i.test(start.path)) return undefined;
  const texts = partsOf(start, files).map(withoutComments);
  if (texts.some((text) => /\bFlask\s*\(/.test(text))) return 'requests';
  return texts.some((text) => READS_INPUT.test(text)) ? 'turns' : undefined;
}
