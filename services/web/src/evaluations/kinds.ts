// How each kind of evaluation is shown. A new kind needs a row here, and cards in view.tsx if it has results of its own.

import { finalOf, type Evaluation, type EvaluationListing } from '@ludus/contracts';
import { counted } from '@ludus/format';
import { visible } from '../ui/text.tsx';

const MOST_NAMED = 4;

const pairOf = (bots: readonly string[]) => bots.slice(0, 2).join(' vs ');

function listOf(bots: readonly string[]): string {
  if (bots.length === 2) return pairOf(bots);
  return bots.length > MOST_NAMED
    ? `${bots.slice(0, 3).join(', ')} and ${bots.length - 3} more`
    : bots.join(', ');
}

const USUAL = {
  titleOf: listOf,
  /** Without one, it leads to its bot's page, and is cancelled in the list. */
  hasPage: true,
  /** Its standings have ratings, and not only results. */
  isRated: true,
  /** It has a planned number of matches. */
  hasEnd: true,
  /** Its wins and losses are its bots' own. */
  countsForBots: true,
  /** Each match has its own seats, seed and options. */
  variesByMatch: false,
};

export const KINDS: Record<EvaluationListing['kind'], typeof USUAL & { name: string }> = {
  tournament: { ...USUAL, name: 'Tournament' },
  compare: { ...USUAL, name: 'Comparison', titleOf: pairOf, isRated: false },
  judge: { ...USUAL, name: 'Judging', isRated: false },
  list: { ...USUAL, name: 'List', variesByMatch: true },
  // Its first two entrants are NAME+ and NAME-.
  tune: {
    ...USUAL,
    name: 'Tuning',
    titleOf: ([bot = '']) => bot.slice(0, -1),
    countsForBots: false,
  },
  ladder: { ...USUAL, name: 'Ladder', hasEnd: false },
  build: { ...USUAL, name: 'Build', hasPage: false },
};

export const finalTitle = (ladder: string | undefined) => ladder && `The final of ${ladder}`;

/** The first few names say little of a whole class. */
function classTitle(spec: Evaluation['spec']): string | undefined {
  if (spec.kind !== 'judge' || spec.entrants.length <= MOST_NAMED) return undefined;
  const opponents = spec.entrants.slice(0, spec.opponents).map(({ name }) => visible(name));
  const judged = counted(spec.submissions.length, 'submission');
  return opponents.length > 0 ? `${judged} against ${opponents.join(', ')}` : judged;
}

export const evaluationTitle = ({ id, spec }: Evaluation) =>
  finalTitle(finalOf(spec)) ??
  classTitle(spec) ??
  (visible(KINDS[spec.kind].titleOf(spec.entrants.map(({ name }) => name))) || id);
