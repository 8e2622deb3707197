import { InvalidArgumentError, type Command } from 'commander';
import * as z from 'zod';
import { lazily } from '../../declaring.ts';
import { numberIn, withJson } from '../../flags.ts';

/** A weaker prior is lost in the rounding of a million games. */
const LEAST_PRIOR_DRAWS = 0.001;

export type Anchor = readonly [bot: string, elo: number];

function priorDraws(text: string): number {
  const draws = numberIn(z.number().min(0).max(1e6))(text);
  if (draws > 0 && draws < LEAST_PRIOR_DRAWS)
    throw new InvalidArgumentError(`It must be 0, or at least ${LEAST_PRIOR_DRAWS}.`);
  return draws;
}

function anchor(text: string, earlier: readonly Anchor[] = []): Anchor[] {
  const [, bot, elo] = /^(.+)=([^=]+)$/s.exec(text) ?? [];
  if (bot === undefined || elo === undefined)
    throw new InvalidArgumentError('It must have the form BOT=ELO.');
  return [...earlier, [bot, numberIn(z.number().min(-1e6).max(1e6))(elo)]];
}

export function addRate(program: Command): void {
  withJson(program.command('rate'))
    .description('ratings from results that were played elsewhere')
    .argument('<file>', 'CSV with the columns first, second and result; - for standard input')
    .option('--prior-draws <n>', 'drawn games that pull each bot to 0 (default: 2)', priorDraws)
    .option('--seat-advantage', "fit the first seat's advantage, and leave it out of the ratings")
    .option('--anchor <bot=elo>', "fix this bot's rating (default: a mean of 0)", anchor)
    .option('--csv', 'print the standings as CSV')
    .addHelpText('after', "\nA result is the first bot's: 1, 0.5 or 0; or 1-0, 1/2-1/2 or 0-1.")
    .action(lazily(() => import('./action.ts'), 'rate'));
}
