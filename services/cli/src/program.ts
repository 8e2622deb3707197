import { InputError, messageOf } from '@ludus/contracts';
import { asText } from '@ludus/ludus/text';
import { Command, CommanderError } from 'commander';
import { addBots } from './commands/bots/index.ts';
import { addCompare } from './commands/compare/index.ts';
import { addDoctor } from './commands/doctor/index.ts';
import { addEvaluations } from './commands/evaluations/index.ts';
import { addGames } from './commands/games/index.ts';
import { addInvitations } from './commands/invitations/index.ts';
import { addJudge } from './commands/judge/index.ts';
import { addLadder } from './commands/ladder/index.ts';
import { addMatches } from './commands/matches/index.ts';
import { addNew } from './commands/new/index.ts';
import { addRate } from './commands/rate/index.ts';
import { addReplay } from './commands/replay/index.ts';
import { addReport } from './commands/report/index.ts';
import { addRun } from './commands/run/index.ts';
import { addServeBot } from './commands/serve-bot/index.ts';
import { addServices } from './commands/services/index.ts';
import { addSprt } from './commands/sprt/index.ts';
import { addTokens } from './commands/tokens/index.ts';
import { addTune } from './commands/tune/index.ts';
import { addWorkers } from './commands/workers/index.ts';
import { EXIT, tell } from './terminal.ts';

/** The build defines it. */
declare const LUDUS_VERSION: string;

/** In the order of the help. */
const COMMANDS = [
  ...[addRun, addCompare, addSprt, addTune, addJudge, addLadder, addGames, addMatches, addReport],
  ...[addReplay, addEvaluations, addBots, addTokens, addInvitations, addWorkers, addRate],
  ...[addNew, addServeBot],
];

function createProgram(): Command {
  const program = new Command('ludus')
    .description('Plays game bots against each other, and says which is stronger.')
    .version(LUDUS_VERSION)
    .exitOverride()
    .configureOutput({
      outputError: (message, write) => {
        write(asText(message.replace(/^error:/, 'ludus:')));
      },
    });
  for (const add of COMMANDS) add(program);
  addDoctor(program, LUDUS_VERSION);
  // Only for the help: main.ts hands its arguments over untouched.
  program.command('filler-vm').description("the original Filler referee's command line");
  addServices(program, LUDUS_VERSION);
  return program;
}

function report(error: unknown): number {
  // Commander has printed its own message, or the help that was asked for.
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.done : EXIT.badInput;
  tell(`ludus: ${messageOf(error)}`);
  if (process.env.LUDUS_DEBUG) console.error(error);
  return error instanceof InputError ? EXIT.badInput : EXIT.failed;
}

export async function runProgram(): Promise<void> {
  process.on('uncaughtException', (error) => process.exit(report(error)));
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    // A reader such as `head` has seen enough.
    process.exit(error.code === 'EPIPE' ? EXIT.done : report(error));
  });

  try {
    await createProgram().parseAsync();
  } catch (error) {
    process.exitCode = report(error);
  }
}
