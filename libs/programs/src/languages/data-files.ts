import type { BotFile } from '@ludus/contracts';
import path from 'node:path/posix';
import type { BotPackage } from '../bots/package.ts';
import { mainOf } from './built.ts';
import { isHeader } from './c-family.ts';
import { isInside, isThirdParty, languageOf } from './sources.ts';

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
