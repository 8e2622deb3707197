import { InputError, messageOf } from '@ludus/contracts';
import { CommanderError } from 'commander';
import { EXIT } from './exit-status.ts';
import { createProgram } from './program.ts';
import { tell } from './terminal.ts';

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
