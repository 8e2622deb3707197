// How the command and the web app put a judging into words.

import { isDeleted, type Decision, type JudgeSpec, type Verdict } from '@ludus/contracts';
import { count, counted } from './text.ts';

export function describePassMark({ need, opponents, sets }: JudgeSpec): string {
  const where = sets.length > 1 ? ', with each set of options' : '';
  const whom = opponents > 1 ? 'each opponent' : 'the opponent';
  return `A pass takes ${counted(need.wins, 'win')} in ${counted(need.games, 'game')} against ${whom}${where}`;
}

export function totalsOf(verdicts: readonly Verdict[]) {
  const those = (wanted: Decision) => verdicts.filter(({ verdict }) => verdict === wanted).length;
  return { passed: those('pass'), failed: those('fail'), undecided: those('undecided') };
}

export function describeTotals(verdicts: readonly Verdict[]): string {
  const { passed, failed, undecided } = totalsOf(verdicts);
  const open = undecided > 0 ? `, ${count(undecided)} undecided` : '';
  return `${count(passed)} passed, ${count(failed)} failed${open}`;
}

/** Why an undecided bot's games will never all be played, if that is so. */
export function whyUndecidable(
  { entrants }: JudgeSpec,
  { bot, verdict, series }: Verdict,
): string | undefined {
  if (verdict !== 'undecided') return undefined;
  const open = series.filter((each) => each.verdict === 'undecided');
  const needed = [bot, ...open.map(({ opponent }) => opponent)];
  const gone = entrants.find((entrant) => isDeleted(entrant) && needed.includes(entrant.name));
  return gone && `${gone.name} was deleted, so its remaining games cannot be played`;
}
