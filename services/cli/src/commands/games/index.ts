import { BUILTIN_PREFIX, InputError, ServiceError, type GameInfo } from '@ludus/contracts';
import { describeGame, describeVersion } from '@ludus/evaluations';
import { count } from '@ludus/format';
import { BUNDLED_GAMES } from '@ludus/games';
import type { PlaceFlags } from '../../flags.ts';
import { requireGame } from '../../../../../libs/ludus/src/games/games.ts';
import { readSettings } from '../../../../../libs/ludus/src/settings.ts';
import { print, printJson, table, warn } from '../../terminal.ts';
import { withWorkspace } from '../../../../../libs/ludus/src/workspace.ts';

const section = (title: string, rows: string[][]) => [
  '',
  title,
  (table('l', rows) || 'none').replace(/^/gm, '  '),
];

function printGame({
  name,
  hash,
  summary,
  rulesVersion,
  defaults,
  options,
  protocols,
  builtinBots,
}: GameInfo): void {
  print(
    `${name}: ${summary}`,
    ...(hash ? [`A user's own game, with the hash ${hash}`] : []),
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

/** The bundled games can be listed whatever has become of the store. */
async function addedGames(flags: PlaceFlags): Promise<GameInfo[]> {
  try {
    const added = await withWorkspace(readSettings(flags), 'read', ({ api }) => api.listGames());
    return added.map(describeVersion);
  } catch (error) {
    if (!(error instanceof ServiceError || error instanceof InputError)) throw error;
    warn(`users' own games are left out: ${error.message}`);
    return [];
  }
}

export async function games(name: string | undefined, flags: PlaceFlags): Promise<void> {
  if (name !== undefined) {
    (flags.json ? printJson : printGame)(describeGame(requireGame(name)));
    return;
  }
  const all = [...BUNDLED_GAMES.map(describeGame), ...(await addedGames(flags))];
  const rows = all.map((game) => [game.name, game.summary]);
  if (flags.json) printJson({ games: all });
  else print(table('l', rows));
}
