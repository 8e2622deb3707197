import {
  DEFAULT_LADDER_GOAL,
  DEFAULT_LADDER_SEEDS,
  InputError,
  LadderGoal,
  LadderName,
  allItems,
  parseInput,
  type BreakdownQuery,
  type GoalChange,
  type LadderBot,
} from '@ludus/contracts';
import { STOPPED_HEAD, counted, countedMatches, describeContest, ladderCsv } from '@ludus/format';
import type { Ludus } from '@ludus/ludus';
import { asLine, commandLine, table } from '@ludus/ludus/text';
import type { Command } from 'commander';
import {
  BOT_FORMS,
  byOption,
  numberIn,
  sandboxOption,
  tableSizesOption,
  whereOption,
  withConditions,
  withCsv,
  withLudus,
  withPlace,
  withPlay,
  withUploads,
} from '../../flags.ts';
import {
  EXIT,
  print,
  printEither,
  printJson,
  printList,
  tell,
  toMinute,
  write,
  type Output,
} from '../../terminal.ts';
import { showLadderBreakdown } from '../../views/ladder-breakdown.ts';
import { addContest, withTerms } from './contest.ts';
import { everyPoint, overview, showLadder, showRecord } from './views.ts';

type Named = GoalChange & { readonly ladder: string; readonly bot?: string };
type WithBots = Named & { readonly bots: string[] };

const list = withLudus(async (ludus, flags) => {
  const api = await ludus.api();
  const ladders = await allItems((query) => api.ladders.list(query));
  const hasDeadlines = ladders.some(({ deadline }) => deadline);
  const head = ['Ladder', 'Game', 'Status', 'Bots', 'Matches', 'Created (UTC)'];
  if (hasDeadlines) head.push('Deadline (UTC)');
  const rows = ladders.map(({ name, game, status, activeBots, matches, createdAt, deadline }) => [
    ...[name, game, status],
    ...[activeBots, matches, toMinute(createdAt)],
    ...(hasDeadlines ? [toMinute(deadline ?? '')] : []),
  ]);
  const none = 'there are no ladders here yet; "ludus ladder create" makes one';
  printList(flags, { ladders }, none, 'lllrrl', [head, ...rows]);
});

function describeJoining({ bot, membership, reason, problem }: LadderBot, local: boolean) {
  if (problem !== null) return `${asLine(`${bot} is ${reason}`)}\n${problem}`;
  const waits = membership === 'joining' && !local;
  return asLine(`${bot} has joined${waits ? `, and waits to be built: ${reason}` : ''}`);
}

function reportJoining({ server, options }: Ludus, bots: LadderBot[], flags: Named & Output): void {
  if (!flags.json) for (const bot of bots) print(describeJoining(bot, !server));
  if (!server) tell(`To play: ${commandLine(options, 'ladder', 'play', flags.ladder)}`);
  if (bots.some(({ membership }) => membership === 'aside')) process.exitCode = EXIT.badInput;
}

const create = withLudus<WithBots & { game: string }>(async (ludus, input, library) => {
  const ladder = await library.createLadder(ludus, input);
  printEither(
    input,
    ladder,
    `Created the ${ladder.game} ladder ${input.ladder}`,
    ...describeContest(ladder),
  );
  reportJoining(ludus, ladder.bots, input);
  if (ladder.problem === undefined) return;
  if (!input.json) print(`${STOPPED_HEAD}:`, ladder.problem);
  process.exitCode = EXIT.badInput;
});

const join = withLudus<WithBots>(async (ludus, input, library) => {
  const bots = await library.joinLadder(ludus, input);
  if (input.json) printJson({ bots });
  reportJoining(ludus, bots, input);
});

const play = withLudus<Named>(async (ludus, input, library) => {
  const ladder = await library.playLadder(ludus, input.ladder, input);
  showLadder(ludus, ladder, input);
  if (ladder.problem !== undefined) process.exitCode = EXIT.badInput;
});

const show = withLudus<Named & BreakdownQuery & { all?: boolean }>(
  async (ludus, { ladder, bot, ...flags }, library) => {
    if (flags.csv && (bot ?? flags.where ?? flags.by) !== undefined)
      throw new InputError(
        '--csv has the whole leaderboard; for a bot, --where or --by, use --json',
      );
    const { ladders } = await ludus.api();
    if (flags.csv) await write(ladderCsv(await ladders.get(ladder), flags.all));
    else if (flags.where ?? flags.by) {
      const whole = await ladders.get(ladder);
      const record = bot === undefined ? undefined : await ladders.record(ladder, bot);
      await showLadderBreakdown(ludus, library, { ladder: whole, only: record?.bot }, flags, () => {
        if (record) showRecord(ludus, record, flags);
        else showLadder(ludus, whole, flags);
      });
    } else if (bot === undefined) showLadder(ludus, await ladders.get(ladder), flags);
    else showRecord(ludus, await ladders.record(ladder, bot), flags);
  },
);

const retire = withLudus<WithBots>(async (ludus, { ladder, bots, ...flags }) => {
  const retired = await (await ludus.api('change')).ladders.retire(ladder, { bots });
  const lines = retired.bots.map(({ bot }) => asLine(`Retired ${bot}`));
  printEither(flags, retired, lines.join('\n') || 'None of these was playing');
});

const pause = withLudus<Named>(async (ludus, input) => {
  showLadder(ludus, await (await ludus.api('change')).ladders.pause(input.ladder), input);
});

const resume = withLudus<Named>(async (ludus, { ladder, precision, budget, ...flags }) => {
  const { ladders } = await ludus.api('change');
  showLadder(ludus, await ladders.resume(ladder, { precision, budget }), flags);
});

const history = withLudus<Named>(async (ludus, { ladder, bot, ...flags }) => {
  const past = await (await ludus.api()).ladders.history(ladder, { bot });
  if (flags.json) printJson(past);
  else if (past.points.length === 0) tell('There are no ratings yet');
  else print((bot === undefined ? overview : everyPoint)(past.points));
});

const rebuild = withLudus<Named>(async (ludus, { ladder, ...flags }) => {
  const result = await (await ludus.api('change')).ladders.rebuild(ladder);
  const { agrees, repairedPairings, differences } = result;
  const start = `Rated again from ${countedMatches(result.matches)}`;
  const cell = (value: number | null) => value?.toFixed(2) ?? '-';
  const rows = differences.map(({ bot, stored, rebuilt }) => [bot, cell(stored), cell(rebuilt)]);
  if (flags.json) printJson(result);
  else if (agrees) print(`${start}: every figure agrees`);
  else {
    print(
      `${start}: the stored figures differed, and are replaced (${counted(repairedPairings, 'pairing')} mended)`,
      ...(rows.length > 0 ? ['', table('lr', [['Bot', 'Stored', 'Rebuilt'], ...rows])] : []),
    );
  }
  process.exitCode = agrees ? EXIT.done : EXIT.no;
});

const remove = withLudus<Named>(async (ludus, { ladder, ...flags }) => {
  await (await ludus.api('change')).ladders.delete(ladder);
  printEither(flags, { deleted: ladder }, `Deleted ladder ${ladder}`);
});

function withGoal(command: Command): Command {
  const { precision, budget } = DEFAULT_LADDER_GOAL;
  return command
    .option(
      '--precision <elo>',
      `a bot rests once it is rated to within this (at first: ${precision})`,
      numberIn(LadderGoal.shape.precision.unwrap()),
    )
    .option(
      '--budget <matches>',
      `or once this version has played so many (at first: ${budget}); in a game for one, the seeds that each plays (${DEFAULT_LADDER_SEEDS}, or every case)`,
      numberIn(LadderGoal.shape.budget),
    );
}

export function addLadder(program: Command): void {
  const ladder = program
    .command('ladder')
    .description('keep a standing leaderboard that bots join and leave');
  const parseName = (text: string) => parseInput(LadderName, text, "a ladder's name");
  const about = (name: string, description: string) =>
    ladder.command(name).description(description).argument('<ladder>', 'its name', parseName);

  withPlace(
    withConditions(
      withUploads(withTerms(withGoal(about('create', 'create a ladder or a contest')))),
    ),
  )
    .argument('<game>', 'see "ludus games"')
    .argument('[bots...]', `each is ${BOT_FORMS}`)
    .addOption(tableSizesOption())
    .addOption(sandboxOption())
    .action(create);
  withPlace(ladder.command('list', { isDefault: true }))
    .description('list the ladders')
    .action(list);
  const shows = "show the leaderboard, or one bot's record against each opponent";
  withCsv(
    withPlace(about('show', shows)),
    'print the leaderboard as CSV; for an admin, with owners',
  )
    .argument('[bot]', 'NAME[@VERSION]')
    .option('--all', 'also the versions that were replaced or retired')
    .addOption(whereOption())
    .addOption(byOption())
    .action(show);
  withPlace(withUploads(about('join', 'add bots, or new versions of those that have joined')))
    .argument('<bots...>', `each is ${BOT_FORMS}`)
    .option('--late', 'as an admin, take them after the deadline too')
    .addOption(sandboxOption())
    .action(join);
  withPlace(about('retire', 'take bots out of play; their results stay'))
    .argument('<bots...>', 'each is NAME[@VERSION]')
    .action(retire);
  withPlay(
    withGoal(about('play', 'play until the ladder rests; on a server, resume and watch it')),
  ).action(play);
  withPlace(about('pause', 'play nothing until it is resumed')).action(pause);
  withPlace(withGoal(about('resume', 'let a server play on, or change the goal'))).action(resume);
  addContest(about);
  withPlace(about('history', 'show how the ratings have moved'))
    .argument('[bot]', 'NAME[@VERSION]')
    .action(history);
  withPlace(about('rebuild', 'rate it again from the log of results, and say whether that agrees'))
    .addHelpText(
      'after',
      '\nExit status: 0 if it agrees, 1 if the stored figures had to be mended.',
    )
    .action(rebuild);
  withPlace(about('delete', 'delete it with its results, replays and history')).action(remove);
}
