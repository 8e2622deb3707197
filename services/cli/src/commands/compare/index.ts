import { GATE_BOUNDS } from '@ludus/ludus/requests';
import type { Command } from 'commander';
import {
  BOT_FORMS,
  byOption,
  seatsOption,
  wholeNumber,
  withHypotheses,
  withStart,
} from '../../flags.ts';
import { playAndReport } from '../../play-and-report.ts';
import { gate } from './gate.ts';

function withCandidate(command: Command): Command {
  return command
    .argument('<game>', 'see "ludus games"')
    .argument('<candidate>', BOT_FORMS)
    .option('--against <bots...>', 'both meet these opponents, and not each other')
    .option(
      '--max-matches <n>',
      'then it is inconclusive (default: about eight times what the test needs)',
      wholeNumber(1),
    )
    .addOption(seatsOption());
}

export function addCompare(program: Command): void {
  const compare = withCandidate(program.command('compare'))
    .description('play until it can say whether the candidate is stronger')
    .argument(
      '[baseline]',
      'in the same forms (default: its newest earlier version that is not rejected)',
    )
    .addOption(byOption())
    .addHelpText('after', '\nExit status: 0 stronger, 1 not stronger, 3 inconclusive.');
  withStart(withHypotheses(compare)).action(playAndReport(({ compare }) => compare));

  const check = withCandidate(program.command('gate'))
    .description('for CI: fail if a change has made a bot weaker')
    .argument('<baseline>', 'in the same forms, such as git:origin/main:bot')
    .addHelpText(
      'after',
      '\nExit status: 0 unchanged, as strong, or without a verdict; 1 weaker; 3 nothing was played in time.',
    );
  withStart(withHypotheses(check, GATE_BOUNDS)).action(gate);
}
