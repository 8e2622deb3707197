import { InputError } from '@ludus/contracts';
import { commandLine } from '@ludus/ludus/text';
import type { Command } from 'commander';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { withJson, withLudus } from '../../flags.ts';
import { printEither } from '../../terminal.ts';

declare const LUDUS_BUNDLE_URL: string;

const newBot = withLudus<{ game: string; folder: string; language: string }>(
  async (ludus, input, library) => {
    const { game, folder } = input;
    const { rules, needsReferee } = await library.findGame(ludus, game);
    if (needsReferee)
      throw new InputError(
        `there is no starter for ${rules.name}, but examples/ugi has a whole engine`,
      );
    if (rules.referee) {
      throw new InputError(
        `there is no starter for ${rules.name}: its referee is a program, which decides what a bot reads and writes. Start from the contest's own sample, or any program that reads stdin and answers on stdout, and try it with: ${commandLine({}, 'bots', 'check', game, 'FILE')}`,
      );
    }
    const { writeStarter } = await import('./starters.ts');
    const { language, main, files } = writeStarter(input.language, folder);
    const docs = fileURLToPath(new URL('../docs/reference/json.md', LUDUS_BUNDLE_URL));
    const next = commandLine({}, 'run', game, folder.startsWith('-') ? `./${folder}` : folder);
    printEither(
      input,
      { game: rules.name, language, folder, files, docs, next },
      `Wrote ${files.join(', ')} to ${folder}`,
      `Its moves are chosen by act() in ${path.join(folder, main)}. What it sees and may answer: ${docs}`,
      '',
      'Play it against the built-in bots:',
      `  ${next}`,
    );
  },
);

export function addNew(program: Command): void {
  withJson(program.command('new'))
    .description('write a starter bot that plays legal moves')
    .argument('<game>', 'see "ludus games"')
    .argument('<folder>', 'new or empty')
    // JavaScript alone needs neither a toolchain nor a sandbox for processes.
    .option('--language <name>', 'javascript, typescript, python, c++, java or rust', 'javascript')
    .action(newBot);
}
