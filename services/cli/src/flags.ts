import { Limits, Seed, SANDBOXES, type SandboxName } from '@ludus/contracts';
import { ILLEGAL_POLICIES, type IllegalPolicy } from '@ludus/match';
import { InvalidArgumentError, Option, type Command } from 'commander';
import parseDuration from 'parse-duration';
import * as z from 'zod';

const MAX_JOBS = 1024;

export interface PlaceFlags {
  readonly server?: string;
  readonly data?: string;
  readonly json?: boolean;
  readonly sandbox?: SandboxName | 'auto';
}

export interface PlayFlags extends PlaceFlags {
  readonly jobs?: number;
  readonly maxTime?: number;
  readonly fresh?: boolean;
}

export interface BotFlags {
  readonly updateBotOf?: string[] | undefined;
  readonly bot?: readonly (readonly [string, string])[];
}

export interface ConditionFlags extends Partial<Limits> {
  readonly set?: readonly (readonly [string, string])[];
  readonly onIllegal?: IllegalPolicy;
  readonly seed?: number;
}

/** Only plain decimals: `Number` alone would read "" as 0 and "0x10" as 16. */
export function numberIn(schema: z.ZodNumber): (text: string) => number {
  return (text) => {
    const number = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e-?\d+)?\s*$/i.test(text) ? Number(text) + 0 : NaN;
    if (schema.safeParse(number).success) return number;
    const kind = schema.format === 'safeint' ? 'a whole number' : 'a number';
    const [least, most] = [schema.minValue, schema.maxValue];
    throw new InvalidArgumentError(
      `It must be ${kind} from ${String(least)} ${most === Number.MAX_SAFE_INTEGER ? 'up, of at most 15 digits' : `to ${String(most)}`}.`,
    );
  };
}

export const wholeNumber = (least: number, most = Number.MAX_SAFE_INTEGER) =>
  numberIn(z.int().min(least).max(most));

export function duration(text: string): number {
  // The library skips what it cannot read, and takes a bare number for milliseconds.
  const wellFormed =
    /^(\s*\d+(\.\d+)?\s*(ms|s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?))+\s*$/i.test(
      text,
    );
  const ms = Math.round((wellFormed ? parseDuration(text) : null) ?? 0);
  if (ms < 1 || ms > 1e12)
    throw new InvalidArgumentError(
      'It must be a length of time with its unit, such as 90s, 10m or 1h30m.',
    );
  return ms;
}

function assignment(form: string) {
  return (text: string, earlier: (readonly [string, string])[] = []) => {
    const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (key === undefined || value === undefined)
      throw new InvalidArgumentError(`It must have the form ${form}.`);
    return [...earlier, [key.trim(), value] as const];
  };
}

export const dataOption = () =>
  new Option('--data <folder>', 'where the SQLite store is (LUDUS_DATA; default: .ludus)');
export const jobsOption = (least: number) =>
  new Option('--jobs <n>', 'matches at a time (default: the cores available)').argParser(
    wholeNumber(least, MAX_JOBS),
  );

export const sandboxOption = () =>
  new Option(
    '--sandbox <kind>',
    'for bots that are processes (LUDUS_SANDBOX; default: auto)',
  ).choices(['auto', ...SANDBOXES]);

export const freshOption = () =>
  new Option('--fresh', 'play every match, even where a stored result could be reused');

export const setOption = () =>
  new Option('--set <key=value>', 'a game option; repeatable').argParser(assignment('KEY=VALUE'));

export function withJson(command: Command): Command {
  return command.option('--json', 'print one JSON document');
}

export function withPlace(command: Command): Command {
  return withJson(command)
    .option('--server <url>', 'use this server (LUDUS_SERVER)')
    .addOption(dataOption());
}

export function withPlay(command: Command): Command {
  return withPlace(command)
    .option('--max-time <duration>', 'stop after this long, such as 90s or 10m', duration)
    .addOption(jobsOption(1))
    .addOption(sandboxOption());
}

export function withBotSettings(command: Command): Command {
  return command.option(
    '--bot <name.key=value>',
    "override a setting of a bot's bot.yaml; repeatable",
    assignment('NAME.KEY=VALUE'),
  );
}

/** For a command that registers the bots which it is given. */
export function withUploads(command: Command): Command {
  return withBotSettings(command).option(
    '--update-bot-of <member>',
    "as an admin, let a bot replace this member's of the same name; repeatable",
    (member: string, earlier: string[] | undefined) => [...(earlier ?? []), member],
  );
}

export function withConditions(command: Command): Command {
  const { shape } = Limits;
  return command
    .option('--seed <n>', 'play the boards and every Math.random of this seed', numberIn(Seed))
    .addOption(setOption())
    .option('--move-ms <n>', "CPU time for one move (default: the game's)", numberIn(shape.moveMs))
    .option('--memory-mb <n>', "memory for one bot (default: the game's)", numberIn(shape.memoryMb))
    .option(
      '--first-move-ms <n>',
      "CPU time for a process's start-up and first move (default: at least 5000)",
      numberIn(shape.firstMoveMs.unwrap()),
    )
    .option(
      '--threads <n>',
      "a process's threads and children (default: 64)",
      numberIn(shape.threads.unwrap()),
    )
    .option(
      '--scratch-mb <n>',
      'for the files that a process writes (default: 64)',
      numberIn(shape.scratchMb.unwrap()),
    )
    .option(
      '--clock-scale <n>',
      "a bot's Date runs n times as fast as its CPU time (default: 1)",
      numberIn(shape.clockScale),
    )
    .option(
      '--log-kb <n>',
      "how much of a bot's log is kept per match (default: 64)",
      numberIn(shape.logKb),
    )
    .option('--reply-kb <n>', 'the longest reply (default: 1024)', numberIn(shape.replyKb))
    .addOption(
      new Option(
        '--on-illegal <policy>',
        "what an illegal move leads to (default: the game's)",
      ).choices(ILLEGAL_POLICIES),
    );
}
