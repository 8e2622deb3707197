import { writeBotFiles } from '@ludus/programs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { commandLine } from '../hints.ts';
import { requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { print, printJson } from '../terminal.ts';
import type { NewFlags } from '../commands/new/index.ts';
import { starterIn } from '../commands/new/starters.ts';

declare const LUDUS_BUNDLE_URL: string;

/** The next command repeats the game as it was `typed`, which for a user's own is a path. */
export function newBot(
  { name, typed }: { name: string; typed: string },
  folder: string,
  flags: NewFlags,
): void {
  const { rules } = requireGame(name);
  const { language, main, files } = starterIn(flags.language);
  writeBotFiles(folder, files);

  const paths = files.map((file) => file.path);
  const docs = fileURLToPath(new URL('../docs/reference/json.md', LUDUS_BUNDLE_URL));
  const next = commandLine({}, 'run', typed, folder.startsWith('-') ? `./${folder}` : folder);
  if (flags.json) {
    printJson({ game: rules.name, language, folder, files: paths, docs, next });
    return;
  }
  print(
    `Wrote ${paths.join(', ')} to ${folder}`,
    `Its moves are chosen by act() in ${path.join(folder, main)}. What it sees and may answer: ${docs}`,
    '',
    'Play it against the built-in bots:',
    `  ${next}`,
  );
}
