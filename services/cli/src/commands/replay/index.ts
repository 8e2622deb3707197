import type { Command } from 'commander';
import { sandboxOption, withBotSettings, withLudus, withPlace } from '../../flags.ts';
import type { ReplayFlags } from './action.ts';

export function addReplay(program: Command): void {
  withPlace(withBotSettings(program.command('replay')))
    .description('show a match, or play it again')
    .argument('<match>', 'its id, from "ludus matches"')
    .option('--log', 'show what the bots logged')
    .addOption(sandboxOption())
    .option('--game <path>', 'your own copy of a game that was added to the server')
    .option('--boards', 'draw the position after every turn')
    .option('--html <file>', 'write it as one page; with --log, dropped logs are recovered')
    .option('--verify', 'play it again and compare')
    .option(
      '--with <bot>',
      'play it with edited code in the seat of the bot of that name, and show the first move that differs',
    )
    .action(
      withLudus<ReplayFlags>(async (ludus, flags) =>
        (await import('./action.ts')).replay(ludus, flags),
      ),
    );
}
