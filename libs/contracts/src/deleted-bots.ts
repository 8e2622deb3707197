// A deleted bot's results stay, under a name such as `deleted:7`.

import type { Evaluation, Verdict } from './evaluations.ts';

/** In place of whatever a deleted bot, its compiler or its sandbox said. */
export const ERASED = 'the details were erased with the bot';

export const anonymousName = (deletion: number) => `deleted:${deletion}`;

/** Of an entrant's `bot`. That of a registered bot always ends in its version. */
export const isAnonymous = (reference: string) => /^deleted:\d+$/.test(reference);

export const isDeleted = ({ bot }: { readonly bot: string }) => isAnonymous(bot);

/** Each letter with those of other scripts that look like it. */
const ANONYMOUS_LOOK = /^[dԁꓓ][eеҽε][li1|ӏіιǀ][eеҽε][tтτ][eеҽε][dԁꓓ][:꞉ː˸∶։׃]/u;

/** Whether a reader could take a name for a deleted bot's, whatever its case, accents and blanks. */
export function looksAnonymous(name: string): boolean {
  const bare = name.normalize('NFKD').replace(/[\p{M}\p{C}\p{Z}\p{DI}]/gu, '');
  return ANONYMOUS_LOOK.test(bare.toLowerCase());
}

/** Why a match between these entrants cannot be played again, if that is so. */
export function whyUnrepeatable(
  bots: readonly { readonly name: string; readonly bot: string }[],
): string | undefined {
  const gone = bots.find(isDeleted);
  return gone && `"${gone.name}" was deleted, and its source is erased`;
}

/** Why an unfinished evaluation cannot go on: a comparison or tuning may skip no match, and others must have begun. */
export function whyUnresumable({
  spec: { kind, entrants },
  played,
  planned,
}: Pick<Evaluation, 'spec' | 'played' | 'planned'>): string | undefined {
  const needsAll = played === 0 || ((kind === 'compare' || kind === 'tune') && played < planned);
  return needsAll && kind !== 'ladder' ? whyUnrepeatable(entrants) : undefined;
}

/** Why an undecided bot's games will never all be played, if that is so. */
export function whyUndecidable(
  { entrants }: Pick<Evaluation['spec'], 'entrants'>,
  { bot, verdict, series }: Verdict,
): string | undefined {
  if (verdict !== 'undecided') return undefined;
  const open = series.filter((each) => each.verdict === 'undecided');
  const needed = [bot, ...open.map(({ opponent }) => opponent)];
  const gone = entrants.find((entrant) => isDeleted(entrant) && needed.includes(entrant.name));
  return gone && `${gone.name} was deleted, so its remaining games cannot be played`;
}
