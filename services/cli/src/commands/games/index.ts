import {
  BUILTIN_PREFIX,
  type GameInfo,
  type GameOutline,
  type RefereeFacts,
} from '@ludus/contracts';
import { count, counted, countedMatches } from '@ludus/format';
import type { Conformance } from '@ludus/games';
import type { ExportedGame } from '@ludus/ludus';
import { table } from '@ludus/ludus/text';
import type { Command } from 'commander';
import { sandboxOption, setOption, withLudus, withPlace } from '../../flags.ts';
import { EXIT, print, printEither, printJson } from '../../terminal.ts';

const section = (title: string, rows: string[][]) => [
  '',
  title,
  (table('l', rows) || 'none').replace(/^/gm, '  '),
];

function describeReferee(
  { seats: { min, max }, defaults, cases, best = 'highest' }: GameOutline,
  { protocol, language, seeded }: RefereeFacts,
): string {
  const time = {
    codingame: `the referee's limits on time, up to ${count(defaults.moveMs)} ms a move`,
    brutaltester: `${count(defaults.moveMs)} ms a move`,
    command: `${count(defaults.moveMs)} ms a match`,
  };
  return [
    `A ${protocol} referee (${language})${seeded ? '' : ' that takes no seed'}, for ${min === max ? counted(min, 'seat') : `${min} to ${max} seats`}.`,
    ...(max === 1
      ? [`The ${best} score is best${cases ? `, on ${counted(cases.count, 'case')}` : ''}.`]
      : []),
    `By default ${time[protocol]}, and ${defaults.memoryMb} MB.`,
  ].join(' ');
}

function printGame(game: GameInfo): void {
  const { name, hash, summary, rulesVersion, defaults, options, protocols, builtinBots } = game;
  print(
    `${name}: ${summary}`,
    ...(hash ? [`A user's own game, with the hash ${hash}`] : []),
    game.outline?.referee
      ? describeReferee(game.outline, game.outline.referee)
      : `Rules version ${rulesVersion}. By default ${count(defaults.moveMs)} ms a move, ${defaults.memoryMb} MB, and "${defaults.onIllegal}" on an illegal move.`,
    ...section(
      'Options (--set KEY=VALUE)',
      options.flatMap((option) => [
        [option.name, option.summary],
        ['', `${option.values}; default: ${String(option.default ?? 'none')}`],
      ]),
    ),
    ...section(
      'Protocols',
      protocols.map((protocol) => [protocol.name, protocol.summary]),
    ),
    ...section(
      'Built-in bots',
      builtinBots.map((bot) => [BUILTIN_PREFIX + bot.name, bot.summary]),
    ),
  );
}

const show = withLudus<{ game?: string }>(async (ludus, input, library) => {
  if (input.game !== undefined) {
    (input.json ? printJson : printGame)(await library.showGame(ludus, input.game));
    return;
  }
  const games = await library.listGames(ludus);
  const rows = games.map((game) => [game.name, game.summary]);
  printEither(input, { games }, table('l', rows));
});

type Finding = Conformance['findings'][number];

function linesOf({ check, seats, problem, seed }: Finding, showSeats: boolean): string[] {
  const title = check + (showSeats && seats !== null ? ` (${seats} seats)` : '');
  if (problem === null) return [`ok      ${title}`];
  return [`FAILED  ${title}`, `        ${seed === null ? '' : `with seed ${seed}, `}${problem}`];
}

const check = withLudus<{ game: string }>(async (ludus, input, library) => {
  const result = await library.checkGame(ludus, input);
  const { game, passed, matches, findings } = result;
  const showSeats = new Set(findings.flatMap(({ seats }) => seats ?? [])).size > 1;
  if (!passed) process.exitCode = EXIT.no;
  printEither(
    input,
    result,
    ...findings.flatMap((finding) => linesOf(finding, showSeats)),
    '',
    passed ? `${game} passes, over ${countedMatches(matches)}` : `${game} fails`,
  );
});

const add = withLudus<{ path: string }>(async (ludus, input, library) => {
  const game = await library.addGame(ludus, input.path);
  printEither(input, game, `Added ${game.name}, with the hash ${String(game.hash)}`);
});

function describeExport({ game, folder, hash, casesLeftOut, files }: ExportedGame): string[] {
  if (folder === null)
    return [
      `${game} comes with Ludus, so there is nothing to export. Play it with: ludus run ${game}`,
    ];
  const wrote = `Wrote ${game} to ${folder}, in ${counted(files.length, 'file')}`;
  if (casesLeftOut === 0)
    return [`${wrote}, with the hash ${String(hash)}`, 'To play it, give that folder as GAME.'];
  return [
    `${wrote}, without its ${counted(casesLeftOut, 'case')}. So it has another hash: ${String(hash)}`,
    'To play it, give that folder as GAME, and your own cases with --cases.',
  ];
}

const exportGame = withLudus<{ game: string; folder: string; withCases?: boolean }>(
  async (ludus, input, library) => {
    const exported = await library.exportGame(ludus, input);
    printEither(input, exported, ...describeExport(exported));
  },
);

export function addGames(program: Command): void {
  const path =
    'a module, a folder that holds game.ts, game.js or game.yaml, or a CodinGame project or jar';
  const games = program
    .command('games')
    .description('list or show games; check, add or export your own');
  withPlace(games.command('show', { isDefault: true }))
    .description("list the games, or show one's options, protocols and built-in bots")
    .argument('[game]')
    .action(show);
  withPlace(games.command('check'))
    .description('run the conformance suite on a game of your own')
    .argument('<game>', path)
    .addOption(setOption())
    .addOption(sandboxOption())
    .action(check);
  withPlace(games.command('add'))
    .description('store a game of your own, so that it can be played by name')
    .argument('<path>', path)
    .action(add);
  withPlace(games.command('export'))
    .description('write a stored game to a folder, to play it with no server')
    .argument('<game>', 'NAME or NAME@HASH')
    .argument('<folder>', 'a new or empty one')
    .option('--with-cases', 'for an admin: also the cases that the game does not share')
    .action(exportGame);
}
