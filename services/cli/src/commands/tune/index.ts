import { DEFAULT_TUNING_MATCHES } from '@ludus/contracts';
import type { Command } from 'commander';
import { withHypotheses } from '../compare/index.ts';
import { BOT_FORMS, lazily } from '../../declaring.ts';
import { freshOption, wholeNumber, withConditions, withPlay, withUploads } from '../../flags.ts';

export function addTune(program: Command): void {
  const tune = program
    .command('tune')
    .description("search a bot's parameters, then compare the values found with its own")
    .argument('<game>', 'see "ludus games"')
    .argument('<bot>', BOT_FORMS)
    .option('--matches <n>', `of the search (default: ${DEFAULT_TUNING_MATCHES})`, wholeNumber(1))
    .option('--against <bots...>', 'tune it to beat these opponents, and not itself')
    .option(
      '--seats <n>',
      'at each table, in a game that leaves it open (default: the fewest)',
      wholeNumber(2),
    )
    .option('--max-matches <n>', 'of the closing comparison, as for "compare"', wholeNumber(1))
    .addHelpText(
      'after',
      '\nExit status: 0 the tuned values are stronger, 1 they are not, 3 inconclusive.',
    );
  withPlay(withConditions(withUploads(withHypotheses(tune))))
    .addOption(freshOption())
    .action(lazily(() => import('../../tune/command.ts'), 'tune'));
}
