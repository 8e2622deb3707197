import { BUILTIN_PREFIX, type GameInfo } from '@ludus/contracts';
import { describeGame, requireGame } from '@ludus/evaluation';
import { GAMES } from '@ludus/games';
import { count, print, printJson, table } from '../terminal.ts';

const section = (title: string, rows: string[][]) => [
  '',
  title,
  table('l', rows).replace(/^/gm, '  '),
];

function printGame({
  name,
  summary,
  rulesVersion,
  defaults,
  options,
  protocols,
  builtinBots,
}: GameInfo): void {
  print(
    `${name}: ${summary}`,
    `Rules version ${rulesVersion}. By default ${count(defaults.moveMs)} ms a move, ${defaults.memoryMb} MB, and "${defaults.onIllegal}" on an illegal move.`,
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

export function games(name: string | undefined, { json }: { json?: boolean }): void {
  if (name !== undefined) {
    (json ? printJson : printGame)(describeGame(requireGame(name)));
  } else if (json) {
    printJson({ games: GAMES.map(describeGame) });
  } else {
    print(
      table(
        'l',
        GAMES.map(({ rules }) => [rules.name, rules.summary]),
      ),
    );
  }
}
