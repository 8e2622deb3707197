import type { Standing } from '@ludus/contracts';
import { summarize } from '../standings.ts';

const scoreOf = ({ wins, draws, losses }: Standing) =>
  (wins + draws / 2) / Math.max(1, wins + draws + losses);

/** A list has single matches, in which nothing cancels the seats out. They are counted, and not rated. */
export const summarizeList: typeof summarize = (...results) => {
  const summary = summarize(...results);
  summary.standings.sort((one, other) => scoreOf(other) - scoreOf(one));
  return { ...summary, unrated: true };
};
