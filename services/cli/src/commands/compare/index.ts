import { ELO_MODELS, EloBound, ErrorRate, Hypotheses, parseInput } from '@ludus/contracts';
import { Option, type Command } from 'commander';
import { BOT_FORMS, lazily } from '../../declaring.ts';
import {
  freshOption,
  numberIn,
  wholeNumber,
  withConditions,
  withJson,
  withPlay,
  withUploads,
} from '../../flags.ts';

export function withHypotheses(command: Command): Command {
  return command
    .option('--elo0 <elo>', 'H0: the candidate leads by this much (default: 0)', numberIn(EloBound))
    .option('--elo1 <elo>', 'H1: it leads by this much (default: 20)', numberIn(EloBound))
    .addOption(
      new Option('--model <unit>', 'of --elo0 and --elo1 (default: normalized)').choices(
        ELO_MODELS,
      ),
    )
    .option(
      '--alpha <p>',
      'the chance of accepting H1 when H0 holds (default: 0.05)',
      numberIn(ErrorRate),
    )
    .option(
      '--beta <p>',
      'the chance of accepting H0 when H1 holds (default: 0.05)',
      numberIn(ErrorRate),
    );
}

export function hypothesesIn({ elo0, elo1, model, alpha, beta }: Partial<Hypotheses>): Hypotheses {
  return parseInput(Hypotheses, { elo0, elo1, model, alpha, beta }, 'the test');
}

export function addCompare(program: Command): void {
  const compare = program
    .command('compare')
    .description('play until it can say whether the candidate is stronger')
    .argument('<game>', 'see "ludus games"')
    .argument('<candidate>', BOT_FORMS)
    .argument(
      '[baseline]',
      'in the same forms (default: its newest earlier version that is not rejected)',
    )
    .option('--against <bots...>', 'both meet these opponents, and not each other')
    .option(
      '--max-matches <n>',
      'then it is inconclusive (default: about eight times what the test needs)',
      wholeNumber(1),
    )
    .option(
      '--seats <n>',
      'at each table, in a game that leaves it open (default: the fewest)',
      wholeNumber(2),
    )
    .addHelpText('after', '\nExit status: 0 stronger, 1 not stronger, 3 inconclusive.');
  withPlay(withConditions(withUploads(withHypotheses(compare))))
    .addOption(freshOption())
    .action(lazily(() => import('../../compare/command.ts'), 'compare'));

  withJson(withHypotheses(program.command('sprt')))
    .description('the sequential test on results that were played elsewhere')
    .argument(
      '<counts...>',
      'losses, draws and wins; or pairs of games by their 0, ½, 1, 1½ and 2 points',
    )
    .action(lazily(() => import('../sprt/index.ts'), 'sprt'));
}
