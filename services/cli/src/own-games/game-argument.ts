import { LudusClient } from '@ludus/client';
import { withBuiltins } from '@ludus/evaluations';
import { findGame } from '@ludus/games';
import { knowGame } from '@ludus/programs';
import type { Command } from 'commander';
import path from 'node:path';
import type { PlaceFlags } from '../flags.ts';
import { readSettings, type Settings } from '../../../../libs/ludus/src/settings.ts';
import { tell } from '../terminal.ts';
import { withWorkspace } from '../../../../libs/ludus/src/workspace.ts';
import { nameGame, requireGame } from '../../../../libs/ludus/src/games/games.ts';
import { botsBeside, gameFileAt } from '../../../../libs/ludus/src/games/paths.ts';

/** A user's game has one built-in bot, so the bots beside it stand in for the rest. */
async function botsThatJoin(given: readonly string[], file: string, { server, token }: Settings) {
  if (given.length >= 2) return [];
  const isGiven = (bot: string) => given.some((each) => path.resolve(each) === path.resolve(bot));
  const beside = botsBeside(file).filter((bot) => !isGiven(bot));
  if (server === undefined || beside.length === 0) return beside;
  if ((await new LudusClient(server, token).getCaller()).role !== 'member') return beside;
  // They would become this member's, and their names would be refused to the organiser and to every other member.
  tell(
    'The bots beside the game are left out. To play those that the server has, give their names',
  );
  return [];
}

/**
 * Before a command runs, replaces a path in its `<game>` argument, or the name of a game that was
 * added, with a name that `requireGame` knows. So no command need tell them from bundled games.
 */
export async function resolveGameArgument(command: Command, index: number): Promise<void> {
  const given = command.processedArgs as unknown[];
  const text = given[index];
  if (typeof text !== 'string' || findGame(text)) return;
  const file = gameFileAt(text);
  const settings = () => readSettings(command.optsWithGlobals<PlaceFlags>());
  const lookUp = () => withWorkspace(settings(), 'read', ({ api }) => api.findGame(text));
  const reference = file === undefined ? knowGame(await lookUp()) : await nameGame(file);
  given[index] = reference;
  if (command.name() !== 'run' || file === undefined) return;
  const bots = given[index + 1] as string[];
  const beside = await botsThatJoin(bots, file, settings());
  given[index + 1] = withBuiltins(requireGame(reference), bots, beside);
}
