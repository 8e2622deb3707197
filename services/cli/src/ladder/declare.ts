import { DEFAULT_LADDER_GOAL, LadderGoal } from '@ludus/contracts';
import type { Command } from 'commander';
import { BOT_FORMS, lazily } from '../declaring.ts';
import {
  numberIn,
  sandboxOption,
  wholeNumber,
  withConditions,
  withPlace,
  withPlay,
  withUploads,
} from '../flags.ts';

function withGoal(command: Command): Command {
  const { precision, budget } = DEFAULT_LADDER_GOAL;
  return command
    .option(
      '--precision <elo>',
      `a bot rests once it is rated to within this (at first: ${precision})`,
      numberIn(LadderGoal.shape.precision),
    )
    .option(
      '--budget <matches>',
      `or once this version has played so many (at first: ${budget})`,
      numberIn(LadderGoal.shape.budget),
    );
}

export function addLadder(program: Command): void {
  const load = () => import('../commands/ladder/index.ts');
  const joining = () => import('../../../../libs/ludus/src/ladders.ts');
  const ladder = program
    .command('ladder')
    .description('keep a standing leaderboard that bots join and leave');
  const about = (name: string, description: string) =>
    ladder.command(name).description(description).argument('<ladder>', 'its name');

  withPlace(withConditions(withUploads(withGoal(about('create', 'create a ladder')))))
    .argument('<game>', 'see "ludus games"')
    .argument('[bots...]', `each is ${BOT_FORMS}`)
    .option(
      '--seats <n>',
      'at each table, in a game that leaves it open (default: the fewest)',
      wholeNumber(2),
    )
    .addOption(sandboxOption())
    .action(lazily(joining, 'create'));
  withPlace(ladder.command('list', { isDefault: true }))
    .description('list the ladders')
    .action(lazily(load, 'list'));
  withPlace(about('show', "show the leaderboard, or one bot's record against each opponent"))
    .argument('[bot]', 'NAME[@VERSION]')
    .option('--all', 'also the versions that were replaced or retired')
    .action(lazily(load, 'show'));
  withPlace(withUploads(about('join', 'add bots, or new versions of those that have joined')))
    .argument('<bots...>', `each is ${BOT_FORMS}`)
    .addOption(sandboxOption())
    .action(lazily(joining, 'join'));
  withPlace(about('retire', 'take bots out of play; their results stay'))
    .argument('<bots...>', 'each is NAME[@VERSION]')
    .action(lazily(load, 'retire'));
  withPlay(
    withGoal(about('play', 'play until the ladder rests; on a server, resume and watch it')),
  ).action(lazily(() => import('./play.ts'), 'play'));
  withPlace(about('pause', 'play nothing until it is resumed')).action(lazily(load, 'pause'));
  withPlace(withGoal(about('resume', 'let a server play on, or change the goal'))).action(
    lazily(load, 'resume'),
  );
  withPlace(about('history', 'show how the ratings have moved'))
    .argument('[bot]', 'NAME[@VERSION]')
    .action(lazily(load, 'history'));
  withPlace(about('rebuild', 'rate it again from the log of results, and say whether that agrees'))
    .addHelpText(
      'after',
      '\nExit status: 0 if it agrees, 1 if the stored figures had to be mended.',
    )
    .action(lazily(load, 'rebuild'));
  withPlace(about('delete', 'delete it with its results, replays and history')).action(
    lazily(load, 'remove'),
  );
}
