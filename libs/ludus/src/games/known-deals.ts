import type { EvaluationSpec } from '@ludus/contracts';
import { hasSecrets, isForOne } from '@ludus/games';
import type { Ludus } from '../ludus.ts';
import { asLine } from '../text.ts';
import { recallFacts } from './games.ts';

/**
 * Each deal is played with the bots in every rotation. A sandbox forgets the last one, but a service need not, and
 * then knows the hand that it held before and that its opponent holds now.
 */
export async function warnOfKnownDeals(
  ludus: Ludus,
  { entrants, conditions }: Pick<EvaluationSpec, 'entrants' | 'conditions'>,
): Promise<void> {
  const names = entrants.filter(({ runner }) => runner === 'url').map(({ name }) => `"${name}"`);
  if (names.length === 0) return;
  // A server's report is shown even if this Ludus lacks that version of the rules.
  const game = conditions.gameHash
    ? await recallFacts(ludus, conditions)
    : ludus.games.findBundled(conditions.game);
  if (!game || !hasSecrets(game) || isForOne(game)) return;
  ludus.warn(
    asLine(
      `a bot behind a URL plays each deal from every seat, and can remember what its opponents now hold. These results are fair only if you trust ${names.join(', ')}`,
    ),
  );
}
