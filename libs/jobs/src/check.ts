// A job that builds bots and sees whether they can play at all.

import { InputError, ServiceError, messageOf, type BotCheck, type Job } from '@ludus/contracts';
import { excerpt } from '@ludus/match';
import type { Arena } from '@ludus/runners';
import pLimit from 'p-limit';

const MAX_BUILD_OUTPUT = 64 * 1024;
const MAX_OUTPUT_OF_ALL = 64 * MAX_BUILD_OUTPUT;

type Build = (hash: string) => ReturnType<Arena['check']>;

const passed = (output: string, room: number): BotCheck => ({
  problem: null,
  buildOutput: excerpt(output, room),
});

const refused = ({ message }: InputError): BotCheck => ({
  problem: excerpt(message, MAX_BUILD_OUTPUT),
  buildOutput: '',
});

/** The first that cannot play ends the evaluation. */
export async function checkTogether({ bots }: Job, build: Build) {
  const checks: BotCheck[] = [];
  const room = Math.min(MAX_BUILD_OUTPUT, Math.floor(MAX_OUTPUT_OF_ALL / bots.length));
  for (const [culprit, { name, hash }] of bots.entries()) {
    try {
      checks.push(passed(await build(hash), room));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      checks.push(refused(error));
      return {
        kind: 'checked',
        problem: `bot "${name}": ${error.message}`,
        culprit,
        checks,
      } as const;
    }
  }
  return { kind: 'checked', problem: null, checks } as const;
}

/** Each gets a verdict of its own. */
export async function checkSeparately(
  { bots }: Job,
  build: Build,
  signal: AbortSignal,
  atOnce: number,
) {
  const checks = await pLimit(atOnce).map(bots, async ({ name, hash }) => {
    signal.throwIfAborted();
    try {
      return passed(await build(hash), MAX_BUILD_OUTPUT);
    } catch (error) {
      if (error instanceof InputError) return refused(error);
      throw new ServiceError(`cannot build "${name}": ${messageOf(error)}`, { cause: error });
    }
  });
  return { kind: 'checked', problem: null, checks } as const;
}
