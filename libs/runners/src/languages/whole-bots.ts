// Tells a program that could play from a script that only lies beside it, by whether it takes a game's input.

import type { BotFile } from '@ludus/contracts';
import { mentions, scan } from '../bots/scan.ts';
import { isScript } from '../bots/script-kinds.ts';
import { textOf } from '../bots/text.ts';
import { platformOf } from './binaries.ts';
import type { Recipe } from './language.ts';
import { isThirdParty, languageOf, stemOf } from './sources.ts';
import { LANGUAGE_TABLE } from './table.ts';

/** A Flask viewer is no rival to a bot that reads its input. */
export type Intake = 'turns' | 'requests';

const READS_INPUT =
  /stdin|\b(raw_|file)?input\s*[(.]|\bcin\b|System\.in\b|\b(scanf|getchar|readline)\b|\b(read|readSync|readFileSync|open|get_next_line)\s*\(\s*0\b|\bwhile read\b|<>/i;

function recipeOfFile(file: BotFile): Recipe | undefined {
  const language = languageOf(file);
  return language && LANGUAGE_TABLE[language].recipe;
}

/** The file, and those that may be a part of its program. */
function partsOf(start: BotFile, files: readonly BotFile[]): BotFile[] {
  const recipe = recipeOfFile(start);
  const kin = files.filter((file) => !isThirdParty(file.path) && recipeOfFile(file) === recipe);
  if (!recipe?.imports) return [start, ...kin.filter((file) => !recipe?.starts(file))];
  const byStem = new Map<string, BotFile[]>();
  for (const file of kin)
    byStem.set(stemOf(file.path), [...(byStem.get(stemOf(file.path)) ?? []), file]);
  const parts = new Set([start]);
  for (const part of parts)
    for (const name of recipe.imports(part))
      for (const file of byStem.get(name) ?? []) parts.add(file);
  return [...parts];
}

const offersAct = (file: BotFile) =>
  isScript(file.path) && mentions(file, 'act') && scan(file).exports.has('act');

export function intakeOf(start: BotFile, files: readonly BotFile[]): Intake | undefined {
  if (platformOf(start) !== undefined || offersAct(start)) return 'turns';
  if (/\.jar$/i.test(start.path)) return undefined;
  const texts = partsOf(start, files).map(textOf);
  if (texts.some((text) => /\bFlask\s*\(/.test(text))) return 'requests';
  return texts.some((text) => READS_INPUT.test(text)) ? 'turns' : undefined;
}
