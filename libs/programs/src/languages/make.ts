import type { BotFile } from '@ludus/contracts';
import { BUNDLED_GAMES } from '@ludus/games';
import path from 'node:path/posix';
import { textOf, type BotPackage } from '../bots/files.ts';
import { isForeignLibrary } from './binaries.ts';
import { FORGIVING_COMPILERS } from './c-family.ts';
import { launchProduct, mainFileOf, mainOf, type Recipe } from './recipe.ts';
import { lines, pathWord, quote } from './shell.ts';
import { captures, isThirdParty, languageOf, shallowest } from './sources.ts';

const MAX_EXPANSIONS = 3;
const MAX_VALUE_LENGTH = 200;

/** Enough of make's variables to read a name out of an ordinary Makefile. */
function expand(word: string, makefile: string): string {
  const assignments = makefile.matchAll(/^(\w+)[ \t]*[:?]?=[ \t]*([^\s#]*)/gm);
  const values = new Map([...assignments].map(([, name = '', value = '']) => [name, value]));
  let text = word;
  for (let round = 0; round < MAX_EXPANSIONS; round++) {
    text = text
      .slice(0, MAX_VALUE_LENGTH)
      .replace(/\$[({](\w+)[)}]/g, (whole, name: string) => values.get(name) ?? whole);
  }
  return text;
}

function mainMakefile(bot: BotPackage): string {
  const file = mainFileOf(bot);
  return file && bot.manifest.language === 'make' ? textOf(file) : '';
}

const productOf = (bot: BotPackage) => path.basename(expand('$(NAME)', mainMakefile(bot)));

/** Where the Makefile runs make again. */
export function foldersMadeBy(bot: BotPackage): string[] {
  const makefile = mainMakefile(bot);
  return captures(makefile, /(?:make|MAKE[)}]).{0,40}?[ \t]-C[ \t]*([^\s;&]+)/g)
    .slice(0, 20)
    .map((word) => path.join(path.dirname(mainOf(bot)), expand(word, makefile), '.'))
    .filter((folder) => !/[$*]|^\.+(\/|$)/.test(folder));
}

/** OpenBench names an engine's program in this variable, so engines' Makefiles go by it. */
const ENGINE_PRODUCT = 'engine.out';
/** Its `-j` has no bound, but a build here has a limit on memory. */
const ENGINE_JOBS = 2;

/** A build is not told its game, but only bundled games have engines. */
const isEngine = ({ manifest }: BotPackage) =>
  BUNDLED_GAMES.some(({ protocols }) =>
    protocols.some(({ name, engine }) => engine && name === manifest.protocol),
  );

/** OpenBench names the compiler too. Here the Makefile's own choice stands, unless that is a clang which is missing. */
function gccForClang(bot: BotPackage): string {
  const overrides = ['CC', 'CXX'].flatMap((name) => {
    const compiler = expand(`$(${name})`, mainMakefile(bot));
    if (compiler !== 'clang' && compiler !== 'clang++') return [];
    return ` $(command -v ${compiler} > /dev/null || echo ${name}=${compiler === 'clang' ? 'gcc' : 'g++'})`;
  });
  return overrides.join('');
}

/** The Makefile for OpenBench of an engine in C or C++, which may lie beside its sources and not above them. */
export function engineMakefileIn(files: readonly BotFile[]): string | undefined {
  const own = files.filter((file) => !isThirdParty(file.path));
  const [makefile, rival] = shallowest(
    own.filter((file) => languageOf(file) === 'make' && /\$[({]EXE[)}]/.test(textOf(file))),
  );
  return rival ? undefined : makefile?.path;
}

export const make: Recipe = {
  starts: () => true,
  script(bot) {
    const folder = path.dirname(mainOf(bot));
    // With the compilers as they are, since an engine's speed depends on its flags.
    if (isEngine(bot))
      return `cd ${pathWord(folder)} && make -j${ENGINE_JOBS} -f ${pathWord(path.basename(mainOf(bot)))} EXE=${ENGINE_PRODUCT}${gccForClang(bot)}`;
    const makefiles = bot.files.filter((file) => languageOf(file) === 'make');
    const makeFolders = new Set(makefiles.map((file) => path.dirname(file.path)));
    // A Makefile may count on a library that came with it, and never build it.
    const libraryFolders = new Set(
      bot.files
        .filter(isForeignLibrary)
        .map((file) => path.dirname(file.path))
        .filter((home) => home !== folder && makeFolders.has(home)),
    );
    // Or on one that its author built by hand.
    const ownLibraries = makefiles
      .filter((file) => /\.a\b/.test(textOf(file)))
      .map((file) => path.dirname(file.path))
      .filter((home) => home !== folder && !libraryFolders.has(home));
    const makeIn = (home: string) => `make "$shell" -s -C ${pathWord(home)} || true`;
    const run = `make "$shell" -f ${pathWord(path.basename(mainOf(bot)))}`;
    const product = quote(productOf(bot));
    return lines(
      FORGIVING_COMPILERS,
      // On macOS, sh is bash.
      'shell=SHELL=$(command -v bash || echo /bin/sh)',
      ...[...libraryFolders].map(makeIn),
      'top=$PWD',
      `(cd ${pathWord(folder)}`,
      ...(ownLibraries.length > 0
        ? [
            `${run} > "$TMPDIR/first" 2>&1 && { cat "$TMPDIR/first"; exit; }`,
            `(cd "$top"; ${[...new Set(ownLibraries)].map(makeIn).join('; ')})`,
          ]
        : []),
      `${run} && exit`,
      // The player may well do without what has failed, such as a visualizer.
      `${run} -i -k > "$TMPDIR/rest" 2>&1 || true`,
      `find . -type f -newer "$TMPDIR/shims/cc" '(' -name '*.filler' -o -name ${product} ')' | grep -q . && exit`,
      `grep -E ':[0-9]+: (fatal )?error' "$TMPDIR/rest" | sort -u | head -n 5`,
      'exit 1)',
      String.raw`find . -type f \( -name '*.[oa]' -o -name '*.gch' \) -delete`,
    );
  },
  launch: (bot, built) =>
    launchProduct(bot, built, isEngine(bot) ? ENGINE_PRODUCT : productOf(bot)),
};
