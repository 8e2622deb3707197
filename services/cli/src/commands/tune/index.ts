import { DEFAULT_TUNING_MATCHES } from '@ludus/contracts';
import type { Command } from 'commander';
import { BOT_FORMS, seatsOption, wholeNumber, withHypotheses, withStart } from '../../flags.ts';
import { playAndReport } from '../../play-and-report.ts';

export function addTune(program: Command): void {
  const tune = program
    .command('tune')
    .description("search a bot's parameters, then compare the values found with its own")
    .argument('<game>', 'see "ludus games"')
    .argument('<bot>', BOT_FORMS)
    .option('--matches <n>', `of the search (default: ${DEFAULT_TUNING_MATCHES})`, wholeNumber(1))
    .option('--against <bots...>', 'tune it to beat these opponents, and not itself')
    .addOption(seatsOption())
    .option('--max-matches <n>', 'of the closing comparison, as for "compare"', wholeNumber(1))
    .addHelpText(
      'after',
      '\nExit status: 0 the tuned values are stronger, 1 they are not, 3 inconclusive.',
    );
  withStart(withHypotheses(tune)).action(playAndReport(({ tune }) => tune));
}
