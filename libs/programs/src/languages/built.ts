// Finding the program among what a build has left.

import { InputError, type BotFile } from '@ludus/contracts';
import path from 'node:path/posix';
import type { BotPackage } from '../bots/package.ts';
import { isForeign, isProgram, platformOf } from './binaries.ts';
import type { Launch } from './language.ts';
import { isAside, narrow, quoted, shallowest, stemOf } from './sources.ts';

export const aliasOf = (file: string) => `./${path.basename(file).replace(/\s/g, '_')}`;

export const launchFile = (file: string): Launch => ({
  command: [`./${file}`],
  alias: aliasOf(file),
});

export const mainOf = ({ manifest }: BotPackage) => manifest.files[0] ?? '';

/** Named after the main source, since a bot may look for its author's name in what it is called. */
export function outputOf(bot: BotPackage): string {
  let name = stemOf(mainOf(bot)).replace(/\s/g, '_');
  const isTaken = (file: BotFile) =>
    file.path.startsWith(`${name}/`) || (file.path === name && !platformOf(file));
  while (bot.files.some(isTaken)) name += '.out';
  return name;
}

export const launchCompiled = (bot: BotPackage) => launchFile(outputOf(bot));

export const isLinkable = (file: string) => /\.(o|a|gch|dylib|so(\.\d+)*)$|\.dSYM\//.test(file);

/** The program that a project's own build has made. `expected` is the name that it gives, if any. */
export function launchProduct(bot: BotPackage, built: readonly BotFile[], expected?: string) {
  // Programs that came with the bot were taken out before the build, but not scripts.
  const given = new Set(bot.files.flatMap((file) => (platformOf(file) ? [] : file.path)));
  const programs = narrow(
    built.filter((file) => isProgram(file) && !isLinkable(file.path) && !given.has(file.path)),
    [(file) => !isForeign(file)],
  );
  const candidates = shallowest(
    narrow(programs, [
      (file) => file.path.endsWith('.filler'),
      (file) => path.basename(file.path) === expected,
      (file) => !isAside(file.path),
    ]),
  ).map((file) => file.path);
  const [program, rival] = candidates;
  if (program !== undefined && rival === undefined) return launchFile(program);
  const made = program === undefined ? 'no program' : `several programs, ${quoted(candidates)}`;
  throw new InputError(`its build made ${made}: say what to start with "run" in bot.yaml`);
}
