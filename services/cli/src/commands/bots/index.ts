import { makeBotReference, type BotDeletion, type BotVersion } from '@ludus/contracts';
import { counted, countedMatches, describeCommit } from '@ludus/format';
import { asLine, describeFault, describeGivingUp, describeResult, table } from '@ludus/ludus/text';
import { excerpt } from '@ludus/match';
import type { Command } from 'commander';
import {
  BOT_FORMS,
  sandboxOption,
  withBotSettings,
  withConditions,
  withLudus,
  withPlace,
  withUploads,
} from '../../flags.ts';
import { lastLogLines, printEither, printList, toMinute, type Output } from '../../terminal.ts';
import { describeStray } from '../../views/standings.ts';
import { diff } from './diff.ts';

const COLUMNS: Record<string, (bot: BotVersion) => string> = {
  Game: ({ game }) => game,
  Bot: makeBotReference,
  'Added (UTC)': ({ createdAt }) => toMinute(createdAt),
  Hash: ({ hash }) => hash.slice(0, 12),
  Files: ({ manifest }) => excerpt(manifest.files.join(', '), 50),
};

/** Each is there only if some version has one. */
const ORIGIN_COLUMNS: typeof COLUMNS = {
  Commit: ({ origin }) => describeCommit(origin),
  Note: ({ origin }) => excerpt(origin?.note ?? '', 80),
};

function showVersions(bots: readonly BotVersion[], flags: Output): void {
  const columns = [
    ...Object.entries(COLUMNS),
    ...Object.entries(ORIGIN_COLUMNS).filter(([, cell]) => bots.some(cell)),
  ];
  const rows = bots.map((bot) => columns.map(([, cell]) => cell(bot)));
  const none = 'No bots are registered here yet; "ludus run" registers those that it plays';
  printList(flags, { bots }, none, 'l', [columns.map(([head]) => head), ...rows]);
}

const list = withLudus<{ game?: string }>(async (ludus, input, library) => {
  showVersions(await library.listBots(ludus, input.game), input);
});

const add = withLudus<{ game: string; bots: string[] }>(async (ludus, input, library) => {
  showVersions(await library.addBots(ludus, input), input);
});

const check = withLudus<{ game: string; bot: string }>(async (ludus, input, library) => {
  const trial = await library.tryBot(ludus, input);
  const { match, side, dialect, buildOutput, slowestMs, fault, strayTurn, gaveUpTurn } = trial;
  const { name, hash, manifest } = trial.bot;
  const isUrl = manifest.runner === 'url';
  const rows = Object.entries({
    Bot: name,
    Language: isUrl ? undefined : manifest.language,
    Protocol: manifest.protocol,
    Dialect: dialect,
    Runner: manifest.runner,
    Files: isUrl ? undefined : excerpt(manifest.files.join(', ')),
    Build: manifest.build,
    Run: manifest.run,
    Alias: manifest.alias,
    Parameters: manifest.parameters?.map(({ name, value }) => `${name}=${value}`).join(', '),
    Plays: manifest.seats && `only as ${side}`,
    'One match': `${describeResult(match.seats)}, in ${counted(match.turns, 'turn')}`,
    'Slowest turn': `${slowestMs.toFixed(2)} ms ${isUrl ? 'by the clock' : 'of CPU time'}`,
  }).flatMap(([label, text]) => (text === undefined ? [] : [[label, text]]));
  printEither(
    input,
    { bot: name, hash, ...manifest, match, slowestMs, buildOutput },
    table('l', rows),
    ...(buildOutput.trim() ? ['', 'Build output', buildOutput.trimEnd()] : []),
    ...(gaveUpTurn === undefined ? [] : ['', describeGivingUp(name, gaveUpTurn)]),
    ...(strayTurn === undefined ? [] : ['', describeStray(name, strayTurn)]),
    ...(fault ? ['', ...describeFault(name, fault)] : []),
    // A process's fault has no source line, but its stderr usually says where.
    ...(fault || strayTurn !== undefined ? lastLogLines(trial.log) : []),
  );
});

type ExportFields = Record<'game' | 'bot' | 'folder', string>;

const exportFiles = withLudus<ExportFields>(async (ludus, input, library) => {
  const { game, bot, folder } = input;
  const exported = await library.exportBot(ludus, game, bot, folder);
  printEither(input, exported, `Wrote ${counted(exported.files.length, 'file')} to ${folder}`);
});

function describeDeletion(name: string, deletion: BotDeletion): string[] {
  const { versions, matches, anonymousName, waitingFor } = deletion;
  const bot = `${asLine(name)}, with ${counted(versions, 'version')}`;
  const stay = (verb: string) =>
    matches > 0 ? [`The results of ${countedMatches(matches)} ${verb}, as ${anonymousName}`] : [];
  if (waitingFor.length === 0) return [`Deleted and erased ${bot}`, ...stay('stay')];
  return [
    `Deleted ${bot}. It is hidden and locked, and is erased once these no longer need it:`,
    ...waitingFor.map(({ id, kind, status }) => `  ${id}  ${kind}, ${status}`),
    ...stay('will stay'),
  ];
}

const remove = withLudus<{ game: string; name: string }>(async (ludus, input, library) => {
  const deletion = await library.eraseBot(ludus, input.game, input.name);
  printEither(input, { bot: input.name, ...deletion }, ...describeDeletion(input.name, deletion));
});

export function addBots(program: Command): void {
  const bots = program
    .command('bots')
    .description('list, add, check, diff, export or delete registered bots');
  withPlace(bots.command('list', { isDefault: true }))
    .description('list every version')
    .argument('[game]')
    .action(list);
  withPlace(withUploads(bots.command('add')))
    .description('register bots without playing them')
    .argument('<game>')
    .argument('<bots...>', 'files, folders or git:REV:PATH')
    .action(add);
  withPlace(withConditions(withBotSettings(bots.command('check'))))
    .description('say how a bot would be run, and play one match against builtin:random')
    .argument('<game>')
    .argument('<bot>', BOT_FORMS)
    .addOption(sandboxOption())
    .action(check);
  withPlace(bots.command('diff'))
    .description("show what differs between two versions' files and settings")
    .argument('<game>')
    .argument('<bot>', `${BOT_FORMS}. Alone, it is compared with the version before it`)
    .argument('[other]', 'the newer of the two, in the same forms')
    .action(diff);
  withPlace(bots.command('export'))
    .description("write a version's files to a folder")
    .argument('<game>')
    .argument('<bot>', 'NAME[@VERSION] or builtin:NAME')
    .argument('<folder>', 'new or empty')
    .action(exportFiles);
  withPlace(bots.command('delete'))
    .description("erase a bot's source, logs, builds and name; its results stay")
    .argument('<game>')
    .argument('<name>')
    .action(remove);
}
