import type { Command } from 'commander';
import {
  dataOption,
  jobsOption,
  sandboxOption,
  wholeNumber,
  withBotSettings,
  withConditions,
} from '../../flags.ts';
import type { ServeBotFlags } from '../../serve-bot/index.ts';

/** Where the course's web game looks for the original bot. */
const DEFAULT_PORT = 5000;

export function addServeBot(program: Command): void {
  const command = program
    .command('serve-bot')
    .description("offer a Hive bot through the Hanze course's HTTP API")
    .argument('<game>', 'hive')
    .argument('<bot>', 'a file, a folder, an archive, builtin:NAME or a registered NAME[@VERSION]')
    .option('--port <n>', '0 takes any free one', wholeNumber(0, 65_535), DEFAULT_PORT)
    .option('--host <address>', 'the address to listen on', '127.0.0.1')
    .addOption(dataOption())
    .addOption(jobsOption(1))
    .addOption(sandboxOption());
  withConditions(withBotSettings(command)).action(
    async (game: string, bot: string, flags: ServeBotFlags) =>
      (await import('../../serve-bot/index.ts')).serveBot(game, bot, flags),
  );
}
