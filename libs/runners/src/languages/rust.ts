import path from 'node:path/posix';
import type { BotPackage } from '../bots/package.ts';
import { textOf } from '../bots/text.ts';
import { launchCompiled, launchProduct, mainOf, outputOf } from './built.ts';
import type { Recipe } from './language.ts';
import { lines, pathWord } from './shell.ts';
import { codeOf } from './sources.ts';

export const isCargoFile = (file: string) => /(^|\/)Cargo\.toml$/i.test(file);

function packageNameOf(bot: BotPackage): string | undefined {
  const manifest = bot.files.find((file) => file.path === mainOf(bot));
  return manifest && /^name[ \t]*=[ \t]*"([^"\n]+)"/m.exec(textOf(manifest))?.[1];
}

export const rust: Recipe = {
  starts: (file) => isCargoFile(file.path) || /\bfn\s+main\s*\(/.test(codeOf(file)),
  prepare({ files }) {
    // Another toolchain cannot be fetched, and an older Cargo refuses a newer one's lock file.
    const needsLock = files.some((file) => file.path.startsWith('vendor/'));
    return files.filter(
      ({ path: name }) =>
        !name.startsWith('rust-toolchain') && (needsLock || name !== 'Cargo.lock'),
    );
  },
  script(bot) {
    const main = mainOf(bot);
    if (!isCargoFile(main)) {
      return `rustc --edition 2021 --crate-name bot -O -A warnings -C codegen-units=1 -C strip=symbols -o ${pathWord(outputOf(bot))} ${pathWord(main)}`;
    }
    return lines(
      `cd ${pathWord(path.dirname(main))}`,
      'export CARGO_HOME="$HOME/.cargo" CARGO_TARGET_DIR="$TMPDIR/target" CARGO_PROFILE_RELEASE_STRIP=symbols',
      'cargo build --release --offline --quiet --jobs 2',
      'rm -rf target && mkdir -p target/release',
      String.raw`find "$CARGO_TARGET_DIR/release" -maxdepth 1 -type f -perm -u+x -exec cp {} target/release \;`,
    );
  },
  launch: (bot, built) =>
    isCargoFile(mainOf(bot)) ? launchProduct(bot, built, packageNameOf(bot)) : launchCompiled(bot),
};
