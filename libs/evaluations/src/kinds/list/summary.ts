import type { Standing } from '@ludus/contracts';
import { noMoments } from '@ludus/stats';
import { summarize, type Contest, type TalliedPairing } from '../../scoring/standings.ts';

function withRecordsOnly(pairing: TalliedPairing): TalliedPairing {
  const { matches, members, table, sides } = pairing.tally;
  const tally = {
    matches,
    copies: 0,
    members,
    counts: [],
    ...(table && { table: { above: table.above, halfPoints: [], moments: noMoments() } }),
    ...(sides && { sides: { played: sides.played, rated: [] } }),
  };
  return { ...pairing, tally };
}

const scoreOf = ({ wins, draws, losses }: Standing) =>
  (wins + draws / 2) / Math.max(1, wins + draws + losses);

/**
 * A list has single matches, so nothing cancels the seats out. With two seats, their effect is fitted
 * along with the ratings. There is no such fit for larger tables, nor for games of winnings, where one
 * match goes to the better cards: those get records, and no ratings.
 */
export function summarizeList(
  evaluation: string,
  names: readonly string[],
  pairings: readonly TalliedPairing[],
  contest: Contest,
): ReturnType<typeof summarize> {
  const rated = contest.seats === 2 && !contest.rules?.winnings;
  const isEvidence = ({ members: [first, second] }: TalliedPairing) => rated && first !== second;
  const summary = summarize(
    evaluation,
    names,
    pairings.map((pairing) => (isEvidence(pairing) ? pairing : withRecordsOnly(pairing))),
    contest,
  );
  const copies = pairings.reduce((sum, { tally }) => sum + tally.copies, 0);
  if (rated) return { ...summary, copies };
  const { matches, standings, crossTable } = summary;
  standings.sort((one, other) => scoreOf(other) - scoreOf(one));
  return { matches, copies, standings, crossTable, unrated: true };
}
