import type { BotFile } from '@ludus/contracts';
import path from 'node:path/posix';
import { heapMb, launchCompiled, mainOf, outputOf, type Recipe } from './recipe.ts';
import { lines, pathWord, pathWords, quote } from './shell.ts';
import { codeOf } from './sources.ts';

const definesMain = (file: BotFile) => /^func\s+main\s*\(/m.test(codeOf(file));

/** Before 1.21, Go could read neither a third number in `go 1.22.3` nor a `toolchain` line. */
const FOR_AN_OLDER_GO = String.raw`module=$(go env GOMOD)
[ ! -f "$module" ] || go mod edit -json > /dev/null 2>&1 ||
  perl -pi -e 's/^(go \d+\.\d+)\S*|^toolchain .*/$1/' "$module"`;

/** Since 1.21, Go refuses a module that a newer one has made, whether or not it uses anything new. */
const FOR_A_NEWER_MODULE = String.raw`case $(go list -m 2>&1) in *'requires go >='*)
  go mod edit -go="$(go env GOVERSION | perl -pe 's/^go(\d+\.\d+).*/$1/')"
esac`;

export const go: Recipe = {
  starts: definesMain,
  companions: (main, files) =>
    files.filter(
      (file) =>
        path.dirname(file.path) === path.dirname(main.path) &&
        /^[^._].*(?<!_test|_windows|_darwin)\.go$/s.test(path.basename(file.path)) &&
        !definesMain(file),
    ),
  script(bot) {
    const folder = path.dirname(mainOf(bot));
    const sources = bot.manifest.files.map((name) => path.relative(folder, name));
    return lines(
      'top=$PWD',
      `cd ${pathWord(folder)}`,
      'export GOCACHE="$TMPDIR/go-cache" GOPATH="$TMPDIR/go" GOPROXY=off GOTOOLCHAIN=local CGO_ENABLED=0 GOMAXPROCS=2',
      FOR_AN_OLDER_GO,
      FOR_A_NEWER_MODULE,
      `go build -ldflags='-s -w' -o "$TMPDIR/bot" ${pathWords(sources)}`,
      `mv "$TMPDIR/bot" "$top"/${quote(outputOf(bot))}`,
    );
  },
  launch(bot, _built, limits) {
    const { command, alias } = launchCompiled(bot);
    // Go would let its heap grow to twice what is in use, whatever the limit.
    return {
      command: ['sh', '-c', `GOMEMLIMIT=${heapMb(limits)}MiB exec "$0"`, ...command],
      alias,
    };
  },
};
