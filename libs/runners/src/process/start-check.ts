// A program that ends before it is told anything would lose every match, which says nothing of its play.

import { InputError, type Conditions } from '@ludus/contracts';
import { threadsIn } from '@ludus/games';
import type { EngineTerms } from '@ludus/match';
import { isForeign, platformOf, type Launch } from '@ludus/programs';
import { MachineError } from '../machine-limits.ts';
import { engineSetupOf, type Declared } from '../match-record.ts';
import type { Heard } from '../sandbox/answer-reader.ts';
import type { BuiltBot } from './builder.ts';
import { requireRunnableFiles } from './control.ts';
import { describeExit } from './faults.ts';

/** One that is still there after this, busy or waiting, has started. */
export const START_BUDGET = { cpuMs: 2000, idleMs: 60 };

const SHOWN_CHARACTERS = 2000;
/** What a shell ends with if it finds a program and cannot run it. */
const CANNOT_EXECUTE = 126 << 8;

/** What Ludus's own build has made is not the bot's choice. */
function requireNativeCompiler({ bot, files, sandbox }: BuiltBot, { alias }: Launch): void {
  const { language, build, run } = bot.manifest;
  if ((build ?? run) !== undefined || !['c', 'cpp', 'go'].includes(language)) return;
  const product = files.find((file) => `./${file.path}` === alias);
  if (product && isForeign(product, sandbox))
    throw new MachineError(
      `this machine cannot run what its compiler makes, which is a ${platformOf(product)} binary`,
    );
}

/** Why the bot is refused. Throws a MachineError if the machine is the cause. */
export async function refusalToStart(
  built: BuiltBot,
  launch: Launch,
  { status, waitStatus, output, log }: Heard,
): Promise<InputError> {
  const [program] = launch.command;
  const isBotsOwn = program.startsWith('./') || log.includes('Argument list too long');
  if (status === 'unrun' && !isBotsOwn)
    throw new MachineError(`this machine cannot start bots: ${log.trim()}`);
  if (status === 'unrun' || waitStatus === CANNOT_EXECUTE)
    await requireRunnableFiles(built.sandbox, built.bot.manifest.language);
  requireNativeCompiler(built, launch);

  const { files, run } = built.bot.manifest;
  const name = `"${run ?? (program.startsWith('./') ? program.slice(2) : files[0]) ?? launch.alias}"`;
  const ending =
    status === 'unrun'
      ? 'cannot be run'
      : `${describeExit(waitStatus)} before it was sent anything`;
  const advice =
    waitStatus === 0
      ? '. A bot waits for its input; if another program is the bot, name it under "run" or "files" in bot.yaml'
      : '';
  const words = (log.trim() || output.toString().trim()).slice(-SHOWN_CHARACTERS);
  return new InputError(`it cannot start: ${name} ${ending}${advice}${words && `\n${words}`}`);
}

/** A parameter may be given any value in its range, so both ends are tried too, as are the threads that it asks for. */
export function whyUnfitEngine(
  engine: EngineTerms,
  greeting: string,
  conditions: Conditions,
  declared: Declared,
): string | undefined {
  const grants = [{}, { pace: { cores: threadsIn(declared.options) } }];
  const problems = (['value', 'min', 'max'] as const).flatMap((end) => {
    const parameters = declared.parameters?.map((each) => ({
      ...each,
      value: each[end] ?? each.value,
    }));
    return grants.map((grant) => {
      const setup = engineSetupOf(conditions, { ...declared, parameters }, grant);
      return engine.whyUnfit(greeting, setup, conditions.options);
    });
  });
  return problems.find((problem) => problem !== undefined);
}
