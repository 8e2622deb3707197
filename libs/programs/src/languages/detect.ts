// Finds the program among a bot's files. docs/reference/languages.md gives the rules in words.

import {
  InputError,
  LANGUAGES,
  type BotFile,
  type BotSettings,
  type LanguageName,
} from '@ludus/contracts';
import path from 'node:path/posix';
import { textOf } from '../bots/files.ts';
import { isScript, mentions, scan } from '../bots/scan.ts';
import { isForeign, platformOf } from './binaries.ts';
import type { Recipe } from './recipe.ts';
import { isCargoFile } from './rust.ts';
import {
  captures,
  codeOf,
  isAside,
  isCOrCpp,
  isInside,
  isJar,
  isThirdParty,
  languageOf,
  languageOfProgram,
  makesFlaskApp,
  narrow,
  quoted,
  shallowest,
  stemOf,
  withoutComments,
} from './sources.ts';
import { recipeOf } from './table.ts';

export interface Detected {
  readonly language: LanguageName;
  /** The main one first. None if the bot's own commands say it all. */
  readonly files: string[];
}

interface Start extends BotFile {
  readonly language: LanguageName;
}

const USUAL_NAMES = /^(main|__main__|bot|mybot|app|player|index)$/i;

/** Each costs a look at every file. */
const MAX_RIVALS = 50;

const hasUsualName = (start: Start) => USUAL_NAMES.test(stemOf(start.path));
const hasMainGuard = (start: Start) => /__main__|require\.main/.test(textOf(start));
const isProject = (start: Start) => start.language === 'make' || isCargoFile(start.path);
const isReadyMade = (start: Start) => start.language === 'executable' || isJar(start.path);

/** The files in which a program could start. */
function startsIn(files: readonly BotFile[], wanted: LanguageName | undefined): Start[] {
  const known = files.flatMap((file) => {
    const language = isThirdParty(file.path) && files.length > 1 ? undefined : languageOf(file);
    return language ? [{ ...file, language }] : [];
  });
  const starts = known.filter((file) => recipeOf(file.language).starts(file));
  if (wanted !== undefined) {
    const fits = (file: Start) => recipeOf(file.language) === recipeOf(wanted);
    const startSet = new Set(starts);
    const fitting = narrow(known.filter(fits), [(file) => startSet.has(file)]);
    return (files.length === 1 ? files : fitting).map((file) => ({ ...file, language: wanted }));
  }
  // A Makefile builds the bot only if it has a C or C++ program to build: not a library's, nor one
  // that is a Python bot's list of chores.
  const mains = starts.filter(isCOrCpp);
  const sure = starts.filter(
    (start) =>
      start.language !== 'make' ||
      mains.some((main) => isInside(path.dirname(start.path), main.path)),
  );
  // Failing that, the compiler is the one to say what is amiss.
  const unsure = known.filter((file) => !isReadyMade(file));
  return sure.some((start) => !isReadyMade(start)) || unsure.length === 0
    ? sure
    : [...sure, ...narrow(unsure, [isProject])];
}

/** With `files`, it adds other whole bots among them, which only a name or a place has ruled out. */
function likeliest(
  starts: readonly Start[],
  commands: string,
  files: readonly BotFile[] | undefined,
): readonly Start[] {
  const words = new Set(commands.split(/[\s;&|'"]+/).map(stemOf));
  const importedBy = (importers: readonly Start[]) =>
    new Set(
      importers.flatMap((start) =>
        (recipeOf(start.language).imports?.(start) ?? []).filter(
          (name) => name !== stemOf(start.path),
        ),
      ),
    );
  const byAny = importedBy(starts);
  const byTheBot = importedBy(starts.filter((start) => !isAside(start.path)));
  // A test imports the bot itself, which is then known by its reading of input.
  const isModule = (start: Start) =>
    recipeOf(start.language).imports !== undefined &&
    (byTheBot.has(stemOf(start.path)) ||
      (byAny.has(stemOf(start.path)) && !/stdin|input\(|__main__/.test(textOf(start))));
  const typed = new Set(
    starts.flatMap((start) => (start.language === 'typescript' ? stemOf(start.path) : [])),
  );
  const isOriginal = (start: Start) =>
    start.language !== 'javascript' || !typed.has(stemOf(start.path));
  const meant = narrow(starts, [
    (start) => !isReadyMade(start),
    (start) => words.has(stemOf(start.path)),
    (start) => !isForeign(start),
  ]);
  const plausible = narrow(meant, [
    (start) => !isModule(start),
    (start) => !isAside(start.path),
    isOriginal,
  ]);
  let left = narrow(shallowest(plausible), [isProject, hasUsualName]);
  if (left.every((start) => start.language === 'python')) left = narrow(left, [hasMainGuard]);
  const [choice, tie] = left;
  if (!files || !choice || tie) return left;
  // A bot that another imports is still one, if it can be started too.
  const others = meant.filter(
    (start) =>
      plausible.includes(start) ||
      (!hasUsualName(choice) && !isAside(start.path) && isOriginal(start) && hasMainGuard(start)),
  );
  return [choice, ...rivalsOf(choice, others, files)];
}

function rivalsOf(choice: Start, starts: readonly Start[], files: readonly BotFile[]): Start[] {
  const projects = starts.filter(isProject);
  const isBuiltByProject = (start: Start) =>
    projects.some(
      (project) =>
        project !== start &&
        isInside(path.dirname(project.path), start.path) &&
        (project.language === 'make'
          ? isCOrCpp(start) || start.language === 'make'
          : start.language === 'rust'),
    );
  const others = starts.filter((start) => start !== choice && !isBuiltByProject(start));
  if (others.length === 0) return [];
  const intake = (start: Start) => (isProject(start) ? 'turns' : intakeOf(start, files));
  const own = intake(choice);
  // Only what is as near the top competes with a project, or with a bot of a usual name.
  const isFavoured = own !== undefined && (isProject(choice) || hasUsualName(choice));
  return (isFavoured ? shallowest([choice, ...others]) : others)
    .filter((start) => start !== choice && (!isProject(choice) || hasUsualName(start)))
    .slice(0, MAX_RIVALS)
    .filter((start) => (own === undefined ? intake(start) !== undefined : intake(start) === own));
}

/** `listed` are the files that the settings name, if they do. */
export function detectProgram(
  files: readonly BotFile[],
  settings: BotSettings,
  listed: readonly string[] | undefined,
): Detected {
  const { build, run } = settings;
  const commands = [build, run].flatMap((command) => command ?? []);
  const implied = commands.flatMap((line) => languageOfProgram(line.split(/\s/)[0] ?? '') ?? []);
  const wanted = settings.language ?? implied[0];
  const pool = listed ? files.filter((file) => listed.includes(file.path)) : files;
  const starts = likeliest(startsIn(pool, wanted), commands.join(' '), listed ? undefined : files);
  const [first, rival] = starts;
  const main = listed?.flatMap((name) => starts.filter((start) => start.path === name))[0] ?? first;

  if (main && (listed || !rival)) {
    // One listed file only says where the program starts.
    const others =
      listed && listed.length > 1
        ? listed
        : recipeOf(main.language)
            .companions?.(main, files)
            .map((file) => file.path);
    const isTyped = main.language === 'javascript' && languageOf(main) === 'typescript';
    return {
      language: isTyped ? 'typescript' : main.language,
      files: [...new Set([main.path, ...(others ?? [])])],
    };
  }
  const language = wanted ?? first?.language ?? 'executable';
  const isInterpreted = recipeOf(language).imports !== undefined || language === 'executable';
  const saysItAll = build !== undefined || (run !== undefined && (isInterpreted || !first));
  if (saysItAll && starts.every((start) => recipeOf(start.language) === recipeOf(language)))
    return { language, files: [] };
  if (rival) {
    throw new InputError(
      `it could start in any of ${quoted(starts.map((start) => start.path))}: name one under "files" in bot.yaml, or give that file if it is all of the bot`,
    );
  }
  throw new InputError(
    `found no ${wanted ? `${wanted} file` : 'source file, Makefile or program'} among ${quoted(pool.map((file) => file.path))} (the languages are: ${LANGUAGES.join(', ')})`,
  );
}

/** A Flask viewer is no rival to a bot that reads its input. */
export type Intake = 'turns' | 'requests';

const READS_INPUT =
  /stdin(?!\s*=)|\b(raw_|file)?input\s*[(.]|\bcin\b|System\.`?in\b|Console\.(In\b|OpenStandardInput)|\b(scanf|getchar|readline|readln(OrNull)?)\b|\b(read|readSync|readFileSync|open|get_next_line)\s*\(\s*0\b|\bwhile read\b|[(=]\s*<>/i;
/** A function's name, in a language with braces. */
const DEFINITION = /\b(\w+)\s*\([^;(){}]{0,500}\)[^;(){}=]{0,100}\{/g;
const CALL = /\b(\w+)\s*\(/g;
const KEYWORD = /^(if|for|while|switch|catch|synchronized|func|main)$/;

function recipeOfFile(file: BotFile): Recipe | undefined {
  const language = languageOf(file);
  return language && recipeOf(language);
}

/** The file, and those that may be a part of its program. */
export function partsOf(start: BotFile, files: readonly BotFile[]): BotFile[] {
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

/** Tells a program that could play from a script that only lies beside it, by whether it takes a game's input. */
export function intakeOf(start: BotFile, files: readonly BotFile[]): Intake | undefined {
  if (platformOf(start) !== undefined || offersAct(start)) return 'turns';
  if (isJar(start.path)) return undefined;
  const texts = partsOf(start, files).map(withoutComments);
  if (texts.some(makesFlaskApp)) return 'requests';
  return texts.some((text) => READS_INPUT.test(text)) ? 'turns' : undefined;
}
