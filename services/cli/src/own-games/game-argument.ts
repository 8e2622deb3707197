import { BUILTIN_PREFIX, InputError } from '@ludus/contracts';
import { requireGame } from '@ludus/evaluation';
import { findGame } from '@ludus/games';
import { knowGame } from '@ludus/runners';
import type { Command } from 'commander';
import path from 'node:path';
import type { PlaceFlags } from '../flags.ts';
import { readSettings } from '../settings.ts';
import { withWorkspace } from '../workspace.ts';
import { nameGame } from './named.ts';
import { botsBeside, gameFileAt } from './paths.ts';

const RANDOM = `${BUILTIN_PREFIX}random`;

/** A user's game has one built-in bot, so the bots beside it stand in for the rest. */
function withField(given: readonly string[], reference: string, file: string | undefined) {
  if (given.length >= 2) return given;
  const isGiven = (bot: string) => given.some((each) => path.resolve(each) === path.resolve(bot));
  const field = [...(file === undefined ? [] : botsBeside(file)), RANDOM];
  const bots = [...given, ...field.filter((bot) => !isGiven(bot))];
  while (bots.length < requireGame(reference).rules.seats.min) bots.push(RANDOM);
  return bots;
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
  const lookUp = () =>
    withWorkspace(readSettings(command.optsWithGlobals<PlaceFlags>()), 'read', ({ api }) =>
      api.findGame(text),
    );
  const reference = file === undefined ? knowGame(await lookUp()) : await nameGame(file);
  given[index] = reference;
  if (command.name() === 'run')
    given[index + 1] = withField(given[index + 1] as string[], reference, file);
}

export async function nameGameAt(text: string): Promise<string> {
  const file = gameFileAt(text);
  if (file === undefined) throw new InputError(`"${text}" is not the path of a game`);
  return nameGame(file);
}
