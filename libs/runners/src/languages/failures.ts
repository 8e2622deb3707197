// Gives a name to the failures whose cause a compiler's words do not make plain.

import path from 'node:path/posix';
import { imageSetting } from '../sandbox/settings.ts';
import type { BotPackage } from '../bots/package.ts';
import { textOf } from '../bots/text.ts';
import { isForeignLibrary } from './binaries.ts';
import { foldersMadeBy } from './make.ts';
import { captures, isInside } from './sources.ts';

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
  ['crate', /(?:find crate for|unresolved import) `(\w+)`/],
  ['Go module', /(?:provides|providing|cannot find) package "?([^\s:;"]+)/],
  ['Go module', /(?:^|\s)([^\s@]+)(?:@\S+)?: (?:module lookup disabled|missing go\.sum entry)/],
  ['library', /cannot find -l([\w+.-]*\w)/],
  ['library', /^\s(\S+) => not found/m],
  ['program', /^(\S+): no such program$/m],
] as const;

function missingPackage({ manifest }: BotPackage, output: string): string | undefined {
  for (const [kind, pattern] of MISSING_PACKAGES) {
    const name = pattern.exec(output)?.[1];
    if (name === undefined) continue;
    return `it needs the ${kind} "${name}", which is not installed (builds have no network: add it to the machine or, under Docker, to an image named by ${imageSetting(manifest.language)})`;
  }
  return undefined;
}

export function causeOf(bot: BotPackage, whole: string): string | undefined {
  // The build chooses this text, and some of the patterns take quadratic time in a line's length.
  const output = whole
    .split('\n')
    .map((line) => line.slice(0, MAX_LINE_LENGTH))
    .join('\n');
  return emptySubmodule(bot, output) ?? macosLibrary(bot, output) ?? missingPackage(bot, output);
}
