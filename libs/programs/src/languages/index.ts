// What the sandboxes ask about a bot that is a process. None of this runs the bot's code.

import { InputError, type BotFile, type Limits } from '@ludus/contracts';
import path from 'node:path/posix';
import { stripVTControlCharacters } from 'node:util';
import { canonicalFiles, type BotPackage } from '../bots/files.ts';
import {
  isForeign,
  isForeignLibrary,
  isProgram,
  platformOf,
  refuseForeign,
  type Host,
} from './binaries.ts';
import { FORGIVING_COMPILERS } from './c-family.ts';
import { requireProgram } from './executable.ts';
import { causeOf } from './failures.ts';
import {
  aliasOf,
  launchFile,
  launchProduct,
  mainFileOf,
  mainOf,
  type BuildPlan,
  type Launch,
} from './recipe.ts';
import { lines, quote } from './shell.ts';
import { asAccepted } from './source-bytes.ts';
import { isHeader, isInside, isThirdParty, languageOf } from './sources.ts';
import { recipeOf } from './table.ts';

const COMPILED = ['c', 'cpp', 'rust', 'go', 'make'];

/** A build would take these for up to date, and we for what it has made. */
function isLeftOver(file: BotFile): boolean {
  if (isForeignLibrary(file) || isForeign(file) || file.path.endsWith('.gch')) return true;
  return platformOf(file) !== undefined && !/\.so(\.\d+)*$/.test(file.path);
}

const firstWordOf = (command: string) => command.split(/\s/, 1)[0] ?? '';
const isPlainWord = (word: string) => /^[\p{L}\p{N}_./+-]+$/u.test(word);

/** Throws an InputError for a fault that needs no build to show. */
export async function planBuild(
  { manifest, files: given }: BotPackage,
  host?: Host,
): Promise<BuildPlan> {
  const recipe = recipeOf(manifest.language);
  // Cargo checks these against their sums.
  const isVendored = (file: BotFile) =>
    manifest.language === 'rust' && /(^|\/)vendor\//.test(file.path);
  const bot = {
    manifest,
    files: given.map((file) => (isVendored(file) ? file : asAccepted(file))),
  };
  const steps = [];
  let files: readonly BotFile[] = bot.files;
  if (manifest.flags) steps.push(`export LUDUS_FLAGS=${quote(manifest.flags.join(' '))}`);
  if (manifest.build !== undefined) steps.push(FORGIVING_COMPILERS, manifest.build);
  else if (manifest.files.length > 0) {
    const main = mainFileOf(bot);
    if (main) refuseForeign(main, host);
    files = (await recipe.prepare?.(bot)) ?? files;
    steps.push(recipe.script(bot));
  }
  if (COMPILED.includes(manifest.language))
    files = files.filter((file) => isVendored(file) || !isLeftOver(file));
  const program = firstWordOf(manifest.run ?? '');
  // One of the bot's own files is looked for once it is built.
  const check = isPlainWord(program) && !program.startsWith('./') ? requireProgram(program) : '';
  const build = lines(...steps);
  // In a shell of its own, so that it may change folder or exit.
  const script = lines('set -e', build && `(\n${build}\n)`, check);
  // A recipe names files after what the bot's source says.
  return { files: canonicalFiles(files), script: build || check ? script : undefined };
}

/** A Makefile's `echo` may leave a colour's escape as it was written. */
export const withoutColours = (output: string) =>
  stripVTControlCharacters(output).replace(/\\(033|e|x1[bB])\[[\d;]*m/g, '');

/** The message for a build whose script failed with this output. */
export function explainFailure(bot: BotPackage, coloured: string): string {
  const output = withoutColours(coloured);
  const cause = causeOf(bot, output);
  return `it does not build:${cause === undefined ? '' : ` ${cause}`}\n${output}`;
}

function launchCommand(run: string, built: readonly BotFile[], host?: Host): Launch {
  const byPath = new Map(built.map((file) => [file.path, file]));
  const fileAt = (word: string) => byPath.get(path.normalize(word));
  const program = fileAt(run) ?? fileAt(firstWordOf(run));
  if (program) refuseForeign(program, host);
  else if (run.startsWith('./') && isPlainWord(firstWordOf(run)))
    throw new InputError(`"run" starts "${firstWordOf(run)}", which is not there after its build`);
  if (program && !isProgram(program))
    throw new InputError(`"run" starts "${program.path}", which is no program and has no #! line`);
  if (program && fileAt(run)) {
    const launch = launchFile(program.path);
    return /\s/.test(run) ? launch : { ...launch, alias: run };
  }
  const named = run.split(/\s+/).find(fileAt);
  const line = program && !run.startsWith('./') ? `./${run}` : run;
  return { command: ['sh', '-c', line], alias: aliasOf(named ?? firstWordOf(run)) };
}

/** Throws an InputError if the build has left nothing to run. */
export function launchOf(
  bot: BotPackage,
  built: readonly BotFile[],
  limits: Limits,
  host?: Host,
): Launch {
  const { language, build, run, alias } = bot.manifest;
  const isOwnMain = ['python', 'executable'].includes(language) && mainOf(bot) !== '';
  let launch: Launch;
  if (run !== undefined) launch = launchCommand(run, built, host);
  else if (build !== undefined && language !== 'make' && !isOwnMain)
    launch = launchProduct(bot, built);
  else launch = recipeOf(language).launch(bot, built, limits);
  return { ...launch, alias: alias ?? launch.alias };
}

const BUILD_FOLDER = /^(target|build|obj)\//;

/** Nearest first. Each costs a copy of the data below it, so of many only the likeliest are taken. */
function homesOf(main: string): string[] {
  const homes = [];
  for (let home = path.dirname(main); home !== '.'; home = path.dirname(home)) homes.push(home);
  return homes.filter((_, level) => level < 2 || level === homes.length - 1);
}

/**
 * A bot runs at the top of its folder, but its author ran `make`, `cargo run` or the script itself from
 * where the program lies. So the data there, and in the folders above, is at the top too, under any name
 * that is free.
 */
export function withDataAtTop(bot: BotPackage, built: readonly BotFile[]): readonly BotFile[] {
  if (bot.manifest.run !== undefined) return built;
  const topOf = (name: string) => name.split('/', 1)[0] ?? '';
  let files = built;
  for (const home of homesOf(mainOf(bot))) {
    const taken = new Set(files.map((file) => topOf(file.path)));
    const data = built.flatMap((file) => {
      if (!isInside(home, file.path)) return [];
      const name = file.path.slice(home.length + 1);
      const isCode = languageOf(file) !== undefined || isHeader(name);
      if (isCode || isThirdParty(name) || BUILD_FOLDER.test(name) || taken.has(topOf(name)))
        return [];
      return { path: name, bytes: file.bytes };
    });
    files = [...files, ...data];
  }
  return files;
}
