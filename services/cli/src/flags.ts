import {
  BOOK_ORDERS,
  ELO_MODELS,
  EloBound,
  ErrorRate,
  InputError,
  MAX_FILTERS,
  parseAttributeName,
  parseFilter,
  Limits,
  Note,
  Openings,
  PaceRequest,
  SANDBOXES,
  Seed,
  TIME_CONTROL_FORM,
  parseInput,
  parseTimeControl,
  type Hypotheses,
} from '@ludus/contracts';
import type { Ludus } from '@ludus/ludus';
import {
  Duration,
  MAX_JOBS,
  TableSizes,
  type BotFields,
  type ConditionFields,
  type OpenOptions,
} from '@ludus/ludus/requests';
import { ILLEGAL_POLICIES } from '@ludus/match';
import { InvalidArgumentError, Option, type Command } from 'commander';
import * as z from 'zod';
import type { library } from './open.ts';
import type { Output } from './terminal.ts';

export const BOT_FORMS =
  'a file, a folder, an archive, git:REV:PATH, an http(s):// URL, builtin:NAME or a registered NAME[@VERSION]; NAME=BOT renames it';
export const LATEST = 'its id (default: the latest)';

export interface PlaceFlags extends Output, Pick<OpenOptions, 'server' | 'data'> {}

export type Library = typeof library;

/** An action that opens Ludus, and is given the command's arguments and flags as the fields of one object. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- Commander's values have no types, so each command names its own.
export function withLudus<Input = object>(
  work: (ludus: Ludus, input: Input & PlaceFlags, library: Library) => Promise<void>,
) {
  return async function (this: Command): Promise<void> {
    const input = this.opts();
    for (const [index, argument] of this.registeredArguments.entries())
      input[argument.name()] = this.processedArgs[index] as unknown;
    const { openForCommand, library } = await import('./open.ts');
    const ludus = openForCommand(input);
    await ludus.closeAfter(work(ludus, input as Input & PlaceFlags, library));
  };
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
  const { data } = Duration.safeParse(text);
  if (data !== undefined) return data;
  throw new InvalidArgumentError(
    'It must be a length of time with its unit, such as 90s, 10m or 1h30m.',
  );
}

export function splitAssignment(text: string, form: string): [key: string, value: string] {
  const [, key, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (key === undefined || value === undefined)
    throw new InvalidArgumentError(`It must have the form ${form}.`);
  return [key.trim(), value];
}

/** Of one option the last value counts. */
function setOne(text: string, earlier: ConditionFields['set']): ConditionFields['set'] {
  const [key, value] = splitAssignment(text, 'KEY=VALUE');
  return { ...earlier, [key]: value };
}

/** Of any setting but `parameters` and `options`, the last counts. */
function setForBot(text: string, earlier: BotFields['botSettings']): BotFields['botSettings'] {
  const [target, value] = splitAssignment(text, 'NAME.KEY=VALUE');
  const [, name, key] = /^(.+?)\.((?:parameters|options)\..+|[^.]+)$/is.exec(target) ?? [];
  if (name === undefined || key === undefined)
    throw new InvalidArgumentError('It must have the form NAME.KEY=VALUE.');
  const own = earlier?.[name];
  const values = /^(parameters|options)$/i.test(key) ? [own?.[key] ?? [], value].flat() : value;
  return { ...earlier, [name]: { ...own, [key]: values } };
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

export const seatsOption = () =>
  new Option(
    '--seats <n>',
    'at each table, in a game that leaves it open (default: the fewest)',
  ).argParser(wholeNumber(1));

export const tableSizesOption = (standard = 'the fewest') =>
  new Option(
    '--seats <n>',
    `at each table, or a range such as 2-4, in a game that leaves it open (default: ${standard})`,
  ).argParser((text) => {
    const { data } = TableSizes.safeParse(text);
    if (data !== undefined) return data;
    throw new InvalidArgumentError('It must be a whole number from 1 up, or a range such as 2-4.');
  });

export const bySideOption = () =>
  new Option('--by-side', 'also show the standings of each side, in a game of two seats');

export const whereOption = () =>
  new Option(
    '--where <filter>',
    "only matches whose attribute passes, as in 'width>=10', with = != < <= > >=; repeatable",
  ).argParser((text, given: string[] | undefined) => {
    const earlier = given ?? [];
    parseFilter(text);
    if (earlier.length === MAX_FILTERS) throw new InputError(`give at most ${MAX_FILTERS} filters`);
    return [...earlier, text.trim()];
  });

export const byOption = () =>
  new Option(
    '--by <key>',
    "also show the figures for each of an attribute's values or ranges",
  ).argParser((text, earlier: string | undefined) => {
    parseAttributeName(text);
    if (earlier !== undefined) throw new InputError('give --by once; --where narrows it');
    return text.trim();
  });

export const setOption = () =>
  new Option('--set <key=value>', 'a game option; repeatable').argParser(setOne);

export function withCsv(command: Command, help: string): Command {
  return command.option('--csv', help).hook('preAction', () => {
    const { csv, json } = command.opts<Output>();
    if (csv && json) throw new InputError('give --csv or --json, not both');
  });
}

export function withVerdicts(command: Command): Command {
  return withCsv(command, 'print the result as CSV; for an admin, with owners').option(
    '--feedback <folder>',
    'write each judged bot its build output, faults and replays; new or empty',
  );
}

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

/** Several commands also have a `<bot>` argument, so the field has another name than the flag. */
class BotSettingsOption extends Option {
  override attributeName = () => 'botSettings';
}

export function withBotSettings(command: Command): Command {
  const help =
    "override a setting of a bot's bot.yaml, or give it its own tc, nodes, depth or cores; repeatable";
  return command.addOption(
    new BotSettingsOption('--bot <name.key=value>', help).argParser(setForBot),
  );
}

/** For a command that registers the bots which it is given. */
export function withUploads(command: Command): Command {
  return withBotSettings(command)
    .option('--note <text>', 'keep this with the new version', (text) =>
      parseInput(Note, text, '--note'),
    )
    .option(
      '--update-bot-of <member>',
      "as an admin, let a bot replace this member's of the same name; repeatable",
      (member: string, earlier: string[] | undefined) => [...(earlier ?? []), member],
    );
}

const LIMITS_HELP: Record<keyof Limits, string> = {
  moveMs: "CPU time for one move (default: the game's)",
  memoryMb: "memory for one bot (default: the game's)",
  firstMoveMs: "CPU time for a process's start-up and first move (default: at least 5000)",
  threads: "a process's threads and children (default: 64)",
  scratchMb: 'for the files that a process writes (default: 64)',
  clockScale: "a bot's Date runs n times as fast as its CPU time (default: 1)",
  logKb: "how much of a bot's log is kept per match (default: 64)",
  marginMs: "by how much a clock, or an engine's time for a move, may be overstepped (default: 50)",
  replyKb: 'the longest reply (default: 1024)',
};

function timeControl(text: string): string {
  if (parseTimeControl(text)) return text;
  throw new InvalidArgumentError(`It must be ${TIME_CONTROL_FORM}.`);
}

function withPace(command: Command): Command {
  const { nodes, depth, cores } = PaceRequest.shape;
  return command
    .option('--tc <[moves/]base[+inc]>', 'a clock in seconds, in place of --move-ms', timeControl)
    .option('--nodes <n>', "for each of an engine's moves", numberIn(nodes.unwrap()))
    .option('--depth <n>', "for each of an engine's moves", numberIn(depth.unwrap()))
    .option('--cores <n>', 'on which each bot thinks (default: 1)', numberIn(cores.unwrap()));
}

function withOpenings(command: Command): Command {
  const order = new Option('--book-order <order>', 'of its openings (default: shuffled)');
  return command
    .option('--openings <n>', 'begin each sample with so many random moves', numberIn(Openings))
    .option('--book <file>', 'in chess and ugi: openings in EPD or PGN, each played as one sample')
    .addOption(order.choices(BOOK_ORDERS));
}

export function withConditions(command: Command, set = setOption()): Command {
  command
    .option('--seed <n>', 'play the boards and every Math.random of this seed', numberIn(Seed))
    .option('--cases <folder>', 'in a game for one: input files, in place of seeds')
    .option('--referee <bot>', 'in ugi: the engine that knows the rules')
    .addOption(set);
  withPace(withOpenings(command));
  for (const [name, help] of Object.entries(LIMITS_HELP)) {
    const schema = Limits.shape[name as keyof Limits];
    const flag = `--${name.replace(/[A-Z]/g, '-$&').toLowerCase()} <n>`;
    command.option(flag, help, numberIn('unwrap' in schema ? schema.unwrap() : schema));
  }
  const help = "what an illegal move leads to (default: the game's)";
  return command.addOption(new Option('--on-illegal <policy>', help).choices(ILLEGAL_POLICIES));
}

/** What run, compare, tune and judge all take. */
export function withStart(command: Command, set?: Option): Command {
  return withPlay(withConditions(withUploads(command), set)).option(
    '--fresh',
    'play every match, even where a stored result could be reused',
  );
}

/** `bounds` are for a command whose test has other defaults. */
export function withHypotheses(
  command: Command,
  bounds?: Pick<Hypotheses, 'elo0' | 'elo1'>,
): Command {
  const standard = (elo: number) => (bounds ? '' : ` (default: ${elo})`);
  const unit = new Option('--model <unit>', 'of --elo0 and --elo1 (default: normalized)');
  const [bound, rate] = [numberIn(EloBound), numberIn(ErrorRate)];
  return command
    .option(
      '--elo0 <elo>',
      `H0: the candidate leads by this much${standard(0)}`,
      bound,
      bounds?.elo0,
    )
    .option('--elo1 <elo>', `H1: it leads by this much${standard(20)}`, bound, bounds?.elo1)
    .addOption(unit.choices(ELO_MODELS))
    .option('--alpha <p>', 'the chance of accepting H1 when H0 holds (default: 0.05)', rate)
    .option('--beta <p>', 'the chance of accepting H0 when H1 holds (default: 0.05)', rate);
}
