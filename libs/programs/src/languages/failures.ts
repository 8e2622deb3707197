// Gives a name to the failures whose cause a compiler's words do not make plain.

import path from 'node:path/posix';
import { textOf, type BotPackage } from '../bots/files.ts';
import { isForeignLibrary } from './binaries.ts';
import { foldersMadeBy } from './make.ts';
import { mainOf } from './recipe.ts';
import { captures, isCOrCpp, isInside, languageOf } from './sources.ts';
import { imageSetting } from './table.ts';

const MAX_LINE_LENGTH = 500;
const SOMETHING_MISSING = /No such file|No rule to make|No targets specified|cannot find|can't cd/i;

function emptySubmodule(bot: BotPackage, output: string): string | undefined {
  if (!SOMETHING_MISSING.test(output)) return undefined;
  const list = bot.files.find((file) => file.path === '.gitmodules');
  const declared = list ? captures(textOf(list), /^[ \t]*path[ \t]*=(.+)/gm).slice(0, 20) : [];
  const empty = [...declared, ...foldersMadeBy(bot)]
    .map((folder) => folder.trim().replace(/\/$/, ''))
    .find((folder) => !bot.files.some((file) => isInside(folder, file.path)));
  return (
    empty &&
    `the folder "${empty}" is empty or missing, as a git submodule is until "git submodule update --init" has fetched it`
  );
}

function macosLibrary(bot: BotPackage, output: string): string | undefined {
  const framework =
    /left out the macOS frameworks: (.+)/.exec(output)?.[1] ??
    /\b(OpenGL|AppKit|Cocoa|Foundation|Core[A-Z]\w+|Carbon|GLUT|Metal|Accelerate)\/\w+\.h: No such/.exec(
      output,
    )?.[1];
  if (framework) return `it needs a macOS framework (${framework}), which Linux does not have`;
  if (/cc1obj|\bmlx\.h: No such/.test(output))
    return 'it needs a macOS framework (through Objective-C or MiniLibX), which Linux does not have';
  // Then its sources were there, and did not compile.
  if (/:\d+: (fatal )?error/.test(output)) return undefined;
  const library = bot.files.filter(isForeignLibrary).find((file) => {
    const name = path.basename(file.path);
    const option = `cannot find -l${name.slice('lib'.length, -'.a'.length)}`;
    return output
      .split('\n')
      .some(
        (line) => line.includes(option) || (line.includes(name) && /No such|No rule/.test(line)),
      );
  });
  return library && `"${library.path}" is a macOS binary, and its build does not make it anew`;
}

const MISSING_PACKAGES = [
  ['Python package', /No module named '([^']+)'/],
  ['Node package', /Cannot find package '([^']+)'/],
  ['Java package', /error: package (\S+) does not exist\nimport /],
  ['crate', /no matching package (?:named `|found\s+searched package name: `)([^`]+)`/],
  ['crate', /failed to get `([^`]+)` as a dependency[^]*offline/],
  ['crate', /(?:find crate for|unresolved import) `(\w+)`/],
  ['Go module', /(?:provides|providing|cannot find) package "?([^\s:;"]+)/],
  ['Go module', /(?:^|\s)([^\s@]+)(?:@\S+)?: (?:module lookup disabled|missing go\.sum entry)/],
  ['library', /cannot find -l([\w+.-]*\w)/],
  ['library', /^\s(\S+) => not found/m],
  ['program', /^(\S+): no such program$/m],
] as const;

/** Where the project's own tool is to be run. */
function placeOf(bot: BotPackage, project: string): string | undefined {
  const folder = bot.files
    .filter((file) => path.basename(file.path) === project)
    .map((file) => path.dirname(file.path))
    .filter((home) => mainOf(bot) === '' || isInside(home, mainOf(bot)))
    .sort((one, other) => other.length - one.length)[0];
  return folder && (folder === '.' ? "the bot's folder" : `its folder "${folder}"`);
}

function remedyFor(bot: BotPackage, kind: (typeof MISSING_PACKAGES)[number][0], name: string) {
  const image = `an image named by ${imageSetting(bot.manifest.language)}`;
  switch (kind) {
    case 'crate': {
      const place = placeOf(bot, 'Cargo.toml');
      const vendor = 'run "mkdir -p .cargo && cargo vendor >> .cargo/config.toml"';
      return place
        ? `${vendor} in ${place}`
        : `give it a Cargo.toml that lists it, and ${vendor} there`;
    }
    case 'Go module': {
      const place = placeOf(bot, 'go.mod');
      return `run "${place ? '' : 'go mod init bot && '}go mod tidy && go mod vendor" in ${place ?? 'the folder of its source'}`;
    }
    case 'Node package':
      return `run "npm install --prefix . ${name}" in ${placeOf(bot, 'package.json') ?? "the bot's folder"}, or under Docker add it to ${image}`;
    case 'Java package':
      return "put its jar in the bot's folder";
    default:
      return `add it to the machine or, under Docker, to ${image}`;
  }
}

function missingPackage(bot: BotPackage, output: string): string | undefined {
  for (const [kind, pattern] of MISSING_PACKAGES) {
    const name = pattern.exec(output)?.[1];
    if (name === undefined) continue;
    return `it needs the ${kind} "${name}", which is not installed (builds have no network: ${remedyFor(bot, kind, name)})`;
  }
  return undefined;
}

/** No machine has it, since it is made from the bot's own sources. */
function ownLibrary(bot: BotPackage, output: string): string | undefined {
  const name = /cannot find -l([\w+.-]*\w)/.exec(output)?.[1];
  if (name === undefined) return undefined;
  const source = bot.files.find(
    (file) =>
      isCOrCpp(file) &&
      [name, `lib${name}`].some((folder) => `/${file.path}`.includes(`/${folder}/`)),
  );
  const archive = `lib${name}.a`;
  const isMade = bot.files.some(
    (file) => languageOf(file) === 'make' && textOf(file).includes(archive),
  );
  return source || isMade
    ? `its own library ${archive} was not made: give the commands that make it, and then the bot, as "build" in bot.yaml`
    : undefined;
}

/** What Python 3 says of the syntax that it has dropped. */
const PYTHON_2 =
  /^SyntaxError: (Missing parentheses in call to|multiple exception types must|leading zeros in decimal)/m;

function pythonSyntax(output: string): string | undefined {
  const version = /^Checked with Python (\S+)$/m.exec(output)?.[1];
  if (version && PYTHON_2.test(output))
    return `it is written for Python 2, and Python ${version} does not take its syntax: convert it, as "2to3 -w" does`;
  if (!version) return undefined;
  const [, file, line] = /^ {2}File "(.+)", line (\d+)$/m.exec(output) ?? [];
  const error = /^\w+Error: .+/m.exec(output)?.[0] ?? 'SyntaxError';
  return `${file ? `${file}:${line}: ` : ''}${error}. If it is written for a later Python than ${version}, put that first on the PATH or, under Docker, name its image in ${imageSetting('python')}`;
}

export function causeOf(bot: BotPackage, whole: string): string | undefined {
  // The build chooses this text, and some of the patterns take quadratic time in a line's length.
  const output = whole
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .join('\n');
  return (
    emptySubmodule(bot, output) ??
    macosLibrary(bot, output) ??
    ownLibrary(bot, output) ??
    pythonSyntax(output) ??
    missingPackage(bot, output)
  );
}
