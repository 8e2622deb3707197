import path from 'node:path/posix';
import { textOf, type BotPackage } from '../bots/files.ts';
import {
  launchCompiled,
  launchProduct,
  mainFileOf,
  mainOf,
  outputOf,
  type Recipe,
} from './recipe.ts';
import { lines, pathWord } from './shell.ts';
import { codeOf, isInside } from './sources.ts';

export const isCargoFile = (file: string) => /(^|\/)Cargo\.toml$/i.test(file);

/** The program that `cargo run` would start, or else the one named after the package. */
function productOf(bot: BotPackage): string | undefined {
  const manifest = mainFileOf(bot);
  const valueOf = (key: string) =>
    manifest &&
    new RegExp(`^${key}[ \\t]*=[ \\t]*["']([^"'\\n]+)`, 'm').exec(textOf(manifest))?.[1];
  return valueOf('default-run') ?? valueOf('name');
}

const isVendored = (bot: BotPackage) =>
  bot.files.some((file) => isInside(path.join(path.dirname(mainOf(bot)), 'vendor'), file.path));

/** What `cargo vendor` only prints. A configuration of the bot's own comes first. */
const USE_VENDOR = String.raw`mkdir -p "$CARGO_HOME"
printf '[source.crates-io]\nreplace-with = "vendored-sources"\n[source.vendored-sources]\ndirectory = "%s/vendor"\n' "$PWD" > "$CARGO_HOME/config.toml"`;

export const rust: Recipe = {
  starts: (file) => isCargoFile(file.path) || /\bfn\s+main\s*\(/.test(codeOf(file)),
  prepare(bot) {
    // Another toolchain cannot be fetched, and an older Cargo refuses a newer one's lock file.
    const isLeftOut = (name: string) =>
      /^(rust-toolchain(\.toml)?|Cargo\.lock)$/.test(path.basename(name)) &&
      isInside(path.dirname(name), mainOf(bot)) &&
      !(name.endsWith('.lock') && isVendored(bot));
    return bot.files.filter((file) => !isLeftOut(file.path));
  },
  script(bot) {
    const main = mainOf(bot);
    if (!isCargoFile(main)) {
      return `rustc --edition 2021 --crate-name bot -O -A warnings -C codegen-units=1 -C strip=symbols -o ${pathWord(outputOf(bot))} ${pathWord(main)}`;
    }
    return lines(
      `cd ${pathWord(path.dirname(main))}`,
      'export CARGO_HOME="$HOME/.cargo" CARGO_TARGET_DIR="$TMPDIR/target" CARGO_PROFILE_RELEASE_STRIP=symbols',
      ...(isVendored(bot) ? [USE_VENDOR] : []),
      'cargo build --release --offline --quiet --jobs 2',
      'rm -rf target && mkdir -p target/release',
      String.raw`find "$CARGO_TARGET_DIR/release" -maxdepth 1 -type f -perm -u+x -exec cp {} target/release \;`,
    );
  },
  launch: (bot, built) =>
    isCargoFile(mainOf(bot)) ? launchProduct(bot, built, productOf(bot)) : launchCompiled(bot),
};
