import { FAULT_FILTERS, LANGUAGES, RESULT_FILTERS } from '@ludus/contracts';
import { Command, Option } from 'commander';
import { addCompare } from './commands/compare/index.ts';
import { BOT_FORMS, lazily } from './declaring.ts';
import {
  dataOption,
  duration,
  freshOption,
  jobsOption,
  sandboxOption,
  setOption,
  wholeNumber,
  withBotSettings,
  withConditions,
  withPlace,
  withPlay,
  withUploads,
} from './flags.ts';
import { DEFAULT_PASS_MARK, parsePassMark } from './judge/pass-mark.ts';
import { addLadder } from './ladder/declare.ts';
import { addNew } from './commands/new/index.ts';
import { addRate } from './commands/rate/index.ts';
import { addServeBot } from './commands/serve-bot/index.ts';
import { asText } from './terminal.ts';
import { addTokens } from './tokens/declare.ts';
import { addTune } from './commands/tune/index.ts';
import { VERSION } from './version.ts';
import { addWorkers } from './workers/declare.ts';

const BY_SIDE = 'also show the standings of each side, in a game of two seats';
const LATEST = 'its id (default: the latest)';

function withVerdicts(command: Command): Command {
  return command
    .option('--csv', "print a judging's verdicts as CSV")
    .option(
      '--feedback <folder>',
      'write each judged bot its build output, faults and replays; new or empty',
    );
}

function addJudge(program: Command): void {
  const judge = program
    .command('judge')
    .description('give each bot a pass or fail against every opponent')
    .argument('<game>', 'see "ludus games"')
    .argument('[bots...]', `each is ${BOT_FORMS}`)
    .requiredOption('--against <bots...>', 'the opponents, in the same forms')
    .option('--each <folders...>', 'judge every entry of a folder or archive as one bot')
    .addOption(
      new Option('--need <wins/games>', 'against each opponent; a draw is not a win')
        .argParser(parsePassMark)
        .default(DEFAULT_PASS_MARK, '3/5'),
    )
    .addOption(
      new Option(
        '--skip-language <languages...>',
        'leave out, without a mark, the submissions that need these toolchains',
      ).choices(LANGUAGES),
    )
    .addHelpText(
      'after',
      '\nWith a list, as in --set map=map00,map01, a bot must pass with each value.',
    );
  withPlay(withConditions(withUploads(withVerdicts(judge))))
    .addOption(freshOption())
    .action(lazily(() => import('./commands/judge/index.ts'), 'judge'));
}

function addGames(program: Command): void {
  const load = () => import('./commands/own-games.ts');
  const path = 'a TypeScript or JavaScript module, or a folder that holds game.ts or game.js';
  const games = program.command('games').description('list or show games; check or add your own');
  withPlace(games.command('show', { isDefault: true }))
    .description("list the games, or show one's options, protocols and built-in bots")
    .argument('[game]')
    .action(lazily(() => import('./commands/games/index.ts'), 'games'));
  withPlace(games.command('check'))
    .description('run the conformance suite on a game of your own')
    .argument('<game>', path)
    .addOption(setOption())
    .addOption(sandboxOption())
    .action(lazily(load, 'check'));
  withPlace(games.command('add'))
    .description('store a game of your own, so that it can be played by name')
    .argument('<path>', path)
    .action(lazily(load, 'add'));
}

function addPlaying(program: Command): void {
  withPlay(
    withConditions(
      withUploads(
        program
          .command('run')
          .option('--matches <n>', 'in all (default: 200 for each pairing)', wholeNumber(1)),
      ),
    ),
  )
    .description('play a round robin, then show the standings')
    .argument('<game>', 'see "ludus games"')
    .argument('[bots...]', `each is ${BOT_FORMS}. With fewer than two, the built-in bots join in`)
    .option(
      '--seats <n>',
      'at each table, in a game that leaves it open (default: one for each bot)',
      wholeNumber(2),
    )
    .option('--by-side', BY_SIDE)
    .addOption(freshOption())
    .action(lazily(() => import('./commands/run/index.ts'), 'run'));

  addCompare(program);
  addTune(program);
  addJudge(program);
  addLadder(program);

  addGames(program);

  withPlace(program.command('matches'))
    .description("list an evaluation's matches")
    .argument('[evaluation]', LATEST)
    .option('--bot <bot>', 'only those that this bot played in')
    .option('--opponent <bot>', 'and this one')
    .addOption(new Option('--result <result>', 'of --bot').choices(RESULT_FILTERS))
    .addOption(new Option('--fault <kind>', 'of --bot, or else of any').choices(FAULT_FILTERS))
    .option('--lost-by <bot>', 'only those that this bot lost')
    .option('--faults', 'only those with a fault')
    .option('--limit <n>', 'at most this many', wholeNumber(1))
    .option('--csv', 'print CSV')
    .action(lazily(() => import('./commands/matches/index.ts'), 'matches'));

  withPlace(program.command('report'))
    .description("write an evaluation's results as one page that opens with no server")
    .argument('[evaluation]', LATEST)
    .requiredOption('--html <file>', 'where to write it')
    .action(lazily(() => import('./commands/report/index.ts'), 'report'));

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
    .action(lazily(() => import('./commands/replay/action.ts'), 'replay'));
}

function addEvaluations(program: Command): void {
  const load = () => import('./commands/evaluations/index.ts');
  const evaluations = program
    .command('evaluations')
    .description('list, show, resume, cancel or delete evaluations');
  withPlace(evaluations.command('list', { isDefault: true }))
    .description('list them, newest first')
    .action(lazily(load, 'list'));
  withPlace(withVerdicts(evaluations.command('show')))
    .description('show its standings or verdicts')
    .option('--by-side', BY_SIDE)
    .argument('[evaluation]', LATEST)
    .action(lazily(load, 'show'));
  withPlay(withVerdicts(evaluations.command('resume')))
    .description('play what it still lacks')
    .option('--by-side', BY_SIDE)
    .argument('[evaluation]', LATEST)
    .action(lazily(load, 'resume'));
  withPlace(evaluations.command('cancel'))
    .description('stop it, and keep its results')
    .argument('[evaluation]', LATEST)
    .action(lazily(load, 'cancel'));
  withPlace(evaluations.command('delete'))
    .description('delete it with its results and replays')
    .argument('<evaluation>', 'its id')
    .action(lazily(load, 'remove'));
}

function addBots(program: Command): void {
  const load = () => import('./commands/bots/index.ts');
  const bots = program
    .command('bots')
    .description('list, add, check, export or delete registered bots');
  withPlace(bots.command('list', { isDefault: true }))
    .description('list every version')
    .argument('[game]')
    .action(lazily(load, 'list'));
  withPlace(withUploads(bots.command('add')))
    .description('register bots without playing them')
    .argument('<game>')
    .argument('<bots...>', 'files or folders')
    .action(lazily(load, 'add'));
  withPlace(withConditions(withBotSettings(bots.command('check'))))
    .description('say how a bot would be run, and play one match against builtin:random')
    .argument('<game>')
    .argument('<bot>', BOT_FORMS)
    .addOption(sandboxOption())
    .action(lazily(load, 'check'));
  withPlace(bots.command('export'))
    .description("write a version's files to a folder")
    .argument('<game>')
    .argument('<bot>', 'NAME[@VERSION] or builtin:NAME')
    .argument('<folder>', 'new or empty')
    .action(lazily(load, 'exportBot'));
  withPlace(bots.command('delete'))
    .description("erase a bot's source, logs, builds and name; its results stay")
    .argument('<game>')
    .argument('<name>')
    .action(lazily(() => import('./commands/delete-bot.ts'), 'deleteBot'));
}

function addServices(program: Command): void {
  const load = () => import('./commands/services/action.ts');
  const service = (name: string, description: string, portHelp: string) =>
    program
      .command(name)
      .description(description)
      .option('--port <n>', portHelp, wholeNumber(0, 65_535))
      .option('--host <address>', 'the address to listen on', '127.0.0.1');
  const api = 'of the REST API, /metrics, /healthz and /readyz (default: 7700)';
  const probes = 'serve /metrics, /healthz and /readyz here';
  const grace = [
    '--grace <duration>',
    'time to finish the batches under way after SIGTERM (default: 25s)',
    duration,
  ] as const;

  service('serve', 'start the coordinator, a worker and the results service together', api)
    .addOption(dataOption())
    .addOption(jobsOption(0))
    .addOption(sandboxOption())
    .option(...grace)
    .action(lazily(load, 'serve'));
  service('coordinator', 'start the REST API and the scheduler', api)
    .addOption(dataOption())
    .action(lazily(load, 'coordinator'));
  service('worker', "play a coordinator's matches", probes)
    .option('--server <url>', 'the coordinator (LUDUS_SERVER)')
    .addOption(dataOption())
    .addOption(jobsOption(1))
    .addOption(sandboxOption())
    .option(...grace)
    .action(lazily(load, 'worker'));
  service('results', 'store results and keep ratings current', probes)
    .addOption(dataOption())
    .action(lazily(load, 'results'));
}

export function createProgram(): Command {
  const program = new Command('ludus')
    .description('Plays game bots against each other, and says which is stronger.')
    .version(VERSION)
    .exitOverride()
    .configureOutput({
      outputError: (message, write) => {
        write(asText(message.replace(/^error:/, 'ludus:')));
      },
    });
  program.hook('preAction', async (_, command) => {
    const index = command.registeredArguments.findIndex((each) => each.name() === 'game');
    if (index >= 0)
      await (await import('./own-games/game-argument.ts')).resolveGameArgument(command, index);
  });
  addPlaying(program);
  addEvaluations(program);
  addBots(program);
  addTokens(program);
  addWorkers(program);
  addRate(program);
  addNew(program);
  addServeBot(program);
  withPlace(program.command('doctor'))
    .description('check what this machine can run')
    .addOption(sandboxOption())
    .action(lazily(() => import('../../../libs/ludus/src/doctor.ts'), 'doctor'));
  // Only for the help: main.ts hands its arguments over untouched.
  program.command('filler-vm').description("the original Filler referee's command line");
  addServices(program);
  return program;
}
