// Which of its game's referees a bot was written for. The game knows the signs; this finds the code.

import { InputError, type BotFile, type Manifest } from '@ludus/contracts';
import type { GameFacts } from '@ludus/games';
import { dialectsOf } from '@ludus/match';
import { platformOf } from '../languages/binaries.ts';
import { isAside, isThirdParty, languageOf, withoutComments } from '../languages/sources.ts';
import { LANGUAGE_TABLE } from '../languages/table.ts';

/** Named as if it lay beside the bot, but a part of it as often. */
const SETTINGS = /(^|\/)(config|setup|players)\.\w+$/i;

const isHeader = ({ path }: BotFile) => /\.(h|hh|hpp)$/i.test(path);

function detect(game: GameFacts, files: readonly BotFile[], manifest: Manifest) {
  const listed = files.filter(({ path }) => manifest.files.includes(path));
  const program = listed.find((file) => platformOf(file));
  if (program) {
    const { buffer, byteOffset, length } = program.bytes;
    const text = Buffer.from(buffer, byteOffset, length).toString('latin1');
    return game.detectDialect?.({ text, compiled: true });
  }
  const shownBy = (some: readonly BotFile[]) =>
    game.detectDialect?.({ text: some.map(withoutComments).join('\n'), compiled: false });
  // A manifest may list only the entry, or a Makefile. Another language may be a visualizer's or the referee's.
  const { language } = manifest;
  const isKin = (file: BotFile) => {
    const its = isHeader(file) ? 'c' : (languageOf(file) ?? 'executable');
    if (its === 'executable' || language === 'executable') return its !== 'executable';
    const { recipe } = LANGUAGE_TABLE[language === 'make' ? 'c' : language];
    return LANGUAGE_TABLE[its].recipe === recipe;
  };
  const own = files.filter(
    (file) =>
      isKin(file) && !isThirdParty(file.path) && (!isAside(file.path) || SETTINGS.test(file.path)),
  );
  return shownBy(listed) ?? shownBy([...listed, ...own]);
}

/** As its settings name it, or else as its code shows it. Only the game's original protocol has dialects. */
export function dialectOfBot(
  game: GameFacts,
  { files, manifest }: { files: readonly BotFile[]; manifest: Manifest },
  named: string | undefined,
): string | undefined {
  const dialects = dialectsOf(game.rules.options);
  if (named !== undefined && !dialects.includes(named)) {
    const known = dialects.join(', ') || 'none';
    throw new InputError(`${game.rules.name} has no dialect "${named}" (it has: ${known})`);
  }
  if (dialects.length === 0 || manifest.protocol !== game.protocols[0].name) return undefined;
  return named ?? detect(game, files, manifest);
}
