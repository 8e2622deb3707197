import type { BotFile } from '@ludus/contracts';
import path from 'node:path/posix';
import { textOf } from '../bots/files.ts';
import shim from './cc-shim.sh?raw';
import macosTypes from './macos-types.h?raw';
import macosHeader from './macos.h?raw';
import { launchCompiled, outputOf, type Recipe } from './recipe.ts';
import { lines, pathWord, pathWords, writeTemporary } from './shell.ts';
import {
  captures,
  codeOf,
  isAside,
  isCOrCpp,
  isHeader,
  isRetiredOrTest,
  languageOf,
} from './sources.ts';

/** Puts cc-shim.sh on the PATH under every name that a Makefile may call a compiler by. */
export const FORGIVING_COMPILERS = lines(
  'LUDUS_CC=$(command -v cc || echo /usr/bin/cc) LUDUS_CXX=$(command -v c++ || echo /usr/bin/c++)',
  'mkdir -p "$TMPDIR/shims" "$TMPDIR/include/sys" "$TMPDIR/include/malloc"',
  writeTemporary('shims/cc', shim),
  writeTemporary('include/macos.h', macosHeader),
  writeTemporary('include/macos-types.h', macosTypes),
  writeTemporary('include/sys/syslimits.h', macosHeader),
  writeTemporary('include/malloc/malloc.h', '#include <malloc.h>\n'),
  'chmod +x "$TMPDIR/shims/cc"',
  'for name in gcc clang c++ g++ clang++; do ln -s cc "$TMPDIR/shims/$name"; done',
  'export LUDUS_CC LUDUS_CXX PATH="$TMPDIR/shims:$PATH"',
);

/** The flags in a bot's own `build` that cc-shim.sh would leave out of a Makefile's commands. */
export const flagsAskedFor = (build: string) => [
  ...new Set(build.match(/(?<![\w-])(-fsanitize|-W(?![lap],)|--?pedantic)[\w=,+-]*/g)),
];

// What follows the parameters tells a definition from a call or a prototype.
const definesMain = (file: BotFile) => /\bmain\s*\([^;{}]{0,200}?\)\s*[{\w]/.test(codeOf(file));

function companions(main: BotFile, files: readonly BotFile[]): BotFile[] {
  const included = new Set(
    files
      .filter((file) => isCOrCpp(file) || isHeader(file.path))
      .flatMap((file) => captures(textOf(file), /^[ \t]*#[ \t]*include[ \t]*"([^"\n]+)"/gm))
      .map((name) => path.basename(name)),
  );
  const sources = files.filter(isCOrCpp);
  const mains = new Set(sources.filter(definesMain));
  const programFolders = new Set([...mains].map((file) => path.dirname(file.path)));
  // A folder called `tools` may be a part of the bot, unless it has a program of its own.
  const isApart = (folder: string) => {
    const way = path.relative(path.dirname(main.path), folder);
    return isRetiredOrTest(way) || (isAside(way) && programFolders.has(folder));
  };
  return sources.filter(
    (file) =>
      !mains.has(file) &&
      !included.has(path.basename(file.path)) &&
      !/(^|\/)\./.test(file.path) &&
      !isApart(path.dirname(file.path)),
  );
}

export const cFamily: Recipe = {
  starts: definesMain,
  companions,
  script(bot) {
    const { language, files: listed } = bot.manifest;
    const sources = listed.filter((name) => !isHeader(name));
    const headerFolders = new Set(
      bot.files.flatMap(({ path: name }) => (isHeader(name) ? path.dirname(name) : [])),
    );
    // After the system's, which a bot's own time.h must not hide.
    const flags = ['-O2', ...[...headerFolders].map((folder) => `-idirafter ${pathWord(folder)}`)];
    const isCpp = (name: string, index: number) =>
      languageOf({ path: name, bytes: new Uint8Array() }) === 'cpp' ||
      (index === 0 && language === 'cpp');
    const cpp = sources.filter(isCpp);
    const c = sources.filter((name, index) => !isCpp(name, index));
    const output = `-o ${pathWord(outputOf(bot))}`;
    if (cpp.length === 0)
      return lines(FORGIVING_COMPILERS, `cc ${flags.join(' ')} ${output} -x c ${pathWords(c)}`);
    const objects = c.map((_, index) => `"$TMPDIR/${index}.o"`);
    return lines(
      FORGIVING_COMPILERS,
      ...c.map((name, at) => `cc ${flags.join(' ')} -c -o ${objects[at]} -x c ${pathWord(name)}`),
      `c++ -std=gnu++20 ${flags.join(' ')} ${output} ${objects.join(' ')} -x c++ ${pathWords(cpp)}`,
    );
  },
  launch: launchCompiled,
};
