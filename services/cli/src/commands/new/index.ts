import type { Command } from 'commander';
import { withJson } from '../../flags.ts';

export interface NewFlags {
  readonly language: string;
  readonly json?: boolean;
}

export function addNew(program: Command): void {
  withJson(program.command('new'))
    .description('write a starter bot that plays legal moves')
    .argument('<game>', 'see "ludus games"')
    .argument('<folder>', 'new or empty')
    // JavaScript alone needs neither a toolchain nor a sandbox for processes.
    .option('--language <name>', 'javascript, typescript, python, c++ or java', 'javascript')
    .action(async (game: string, folder: string, flags: NewFlags, command: Command) => {
      const { newBot } = await import('../../new/new-bot.ts');
      newBot({ name: game, typed: command.args[0] ?? game }, folder, flags);
    });
}
