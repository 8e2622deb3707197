import { makeBotReference, type BotDeletion, type BotVersion } from '@ludus/contracts';
import { counted, countedMatches } from '@ludus/format';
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

function showVersions(bots: readonly BotVersion[], flags: Output): void {
  const rows = bots.map((bot) => [
    bot.game,
    makeBotReference(bot),
    toMinute(bot.createdAt),
    bot.hash.slice(0, 12),
    excerpt(bot.manifest.files.join(', '), 50),
  ]);
  const none = 'No bots are registered here yet; "ludus run" registers those that it plays';
  printList(flags, { bots }, none, 'l', [['Game', 'Bot', 'Added (UTC)', 'Hash', 'Files'], ...rows]);
}

const list = withLudus<{ game?: string }>(async (ludus, input, library) => {
  showVersions(await library.listBots(ludus, input.game), input);
});

const add = withLudus<{ game: string; bots: string[] }>(async (ludus, input, library) => {
  showVersions(await library.addBots(ludus, input), input);
});

const check = withLudus<{ game: string; bot: string }>(async (ludus, input, library) => {
  const { bot, match, replay, seat, side, dialect, buildOutput } = await library.tryBot(
    ludus,
    input,
  );
  const { name, hash, manifest } = bot;
  const turns = replay.turns.length;
  const slowestMs = Math.max(0, ...(replay.cpuMicros[seat] ?? [])) / 1000;
  const { fault, strayTurn } = match.seats[seat] ?? {};
  const gaveUp = replay.faults.find((each) => each.seat === seat && each.gaveUp);
  // A process's fault has no source line, but its stderr usually says where.
  const log = replay.logs.flatMap((entry) => (entry.seat === seat ? entry.text : [])).join('');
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
    'One match': `${describeResult(match.seats)}, in ${counted(turns, 'turn')}`,
    'Slowest turn': `${slowestMs.toFixed(2)} ms ${isUrl ? 'by the clock' : 'of CPU time'}`,
  }).flatMap(([label, text]) => (text === undefined ? [] : [[label, text]]));
  printEither(
    input,
    { bot: name, hash, ...manifest, match: { ...match, turns }, slowestMs, buildOutput },
    table('l', rows),
    ...(buildOutput.trim() ? ['', 'Build output', buildOutput.trimEnd()] : []),
    ...(gaveUp ? ['', describeGivingUp(name, gaveUp.turn)] : []),
    ...(strayTurn === undefined ? [] : ['', describeStray(name, strayTurn)]),
    ...(fault ? ['', ...describeFault(name, fault)] : []),
    ...(fault || strayTurn !== undefined ? lastLogLines(log) : []),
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
    .description('list, add, check, export or delete registered bots');
  withPlace(bots.command('list', { isDefault: true }))
    .description('list every version')
    .argument('[game]')
    .action(list);
  withPlace(withUploads(bots.command('add')))
    .description('register bots without playing them')
    .argument('<game>')
    .argument('<bots...>', 'files or folders')
    .action(add);
  withPlace(withConditions(withBotSettings(bots.command('check'))))
    .description('say how a bot would be run, and play one match against builtin:random')
    .argument('<game>')
    .argument('<bot>', BOT_FORMS)
    .addOption(sandboxOption())
    .action(check);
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
