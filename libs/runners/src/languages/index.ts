// What the sandboxes ask about a bot that is a process. None of this runs the bot's code.

import type { BotFile, Limits } from '@ludus/contracts';
import type { BotPackage } from '../bots/package.ts';
import type { BuildPlan, Launch } from './language.ts';
import { LANGUAGE_TABLE } from './table.ts';

export type { Launch, Toolchain } from './language.ts';
export { LANGUAGE_TABLE };

export async function planBuild(bot: BotPackage): Promise<BuildPlan> {
  return LANGUAGE_TABLE[bot.manifest.language].plan(bot);
}

/** The message for a build whose script failed with this output. */
export function explainFailure(_bot: BotPackage, output: string): string {
  return `it does not build:\n${output}`;
}

/** Throws an InputError if the build has left nothing to run. */
export function launchOf(bot: BotPackage, built: readonly BotFile[], limits: Limits): Launch {
  return LANGUAGE_TABLE[bot.manifest.language].launch(bot, built, limits);
}
