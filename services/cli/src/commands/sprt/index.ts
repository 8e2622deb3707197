import { InputError, type Hypotheses } from '@ludus/contracts';
import { inUnit, percent } from '@ludus/format';
import { hypothesesIn } from '@ludus/ludus/requests';
import { table } from '@ludus/ludus/text';
import { perfectBoundOf } from '@ludus/stats/few-samples';
import type { Command } from 'commander';
import { withHypotheses, withJson } from '../../flags.ts';
import { print, printJson, type Output } from '../../terminal.ts';
import { PROVISIONAL, countsRow, describeLead, testRows } from '../../views/comparison.ts';

/** Also as fishtest and fastchess print them: `[34, 54, 63, 64, 75]`. */
function parseCounts(words: readonly string[]): number[] {
  const parts = words.flatMap((word) => word.match(/[^\s,;[\]]+/g) ?? []);
  const bad = parts.find((part) => !/^\d{1,12}$/.test(part));
  if (bad !== undefined)
    throw new InputError(
      `a count is a whole number from 0 up, of at most 12 digits, and "${bad}" is not`,
    );
  if (parts.length !== 3 && parts.length !== 5)
    throw new InputError(
      `give 3 counts of games or 5 of pairs, from worst to best, not ${parts.length}`,
    );
  // "1,200 300 900 40" reads as five counts.
  if (words.length > 1 && words.some((word) => /\d,\d/.test(word)))
    throw new InputError(
      'a comma may part counts or thousands here; write each count as plain digits',
    );
  const counts = parts.map(Number);
  if (counts.every((count) => count === 0)) throw new InputError('the counts are all 0');
  return counts;
}

async function sprt(words: readonly string[], flags: Partial<Hypotheses> & Output): Promise<void> {
  const { leadOf, scaleOf, sequentialTest } = await import('@ludus/stats');
  const test = hypothesesIn(flags);
  const counts = parseCounts(words);
  const games = counts.length === 5 ? 2 : 1;
  const scale = scaleOf(counts.length, games);
  const figures = { ...sequentialTest(counts, scale, test), ...leadOf(counts, scale) };
  if (flags.json) {
    const matches = games * counts.reduce((sum, count) => sum + count, 0);
    printJson({
      ...figures,
      eloHalfWidth: (figures.eloHigh - figures.eloLow) / 2,
      matches,
      counts,
      ...test,
    });
    return;
  }
  const [low, high] = [inUnit(test.elo0, test), inUnit(test.elo1, test)];
  print(
    {
      H1: `H1 is accepted: these results fit a lead of ${high} far better than one of ${low}.`,
      H0: `H0 is accepted: these results fit a lead of ${low} far better than one of ${high}.`,
      continue: `Continue: these results do not yet tell a lead of ${low} from one of ${high}.`,
    }[figures.decision],
    '',
    table('l', [
      ['Elo', describeLead(figures, counts, perfectBoundOf(counts))],
      ['Score', percent(figures.score)],
      ...testRows(figures, counts, test),
      ...countsRow(counts),
    ]),
    ...(figures.provisional ? [PROVISIONAL] : []),
  );
}

export function addSprt(program: Command): void {
  withJson(withHypotheses(program.command('sprt')))
    .description('the sequential test on results that were played elsewhere')
    .argument(
      '<counts...>',
      'losses, draws and wins; or pairs of games by their 0, ½, 1, 1½ and 2 points',
    )
    .action(sprt);
}
