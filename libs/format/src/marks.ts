// How the command and the web app put a judging into words.

import type { Decision, JudgeSpec, Verdict } from '@ludus/contracts';

const count = (number: number) => number.toLocaleString('en');
const counted = (number: number, noun: string) =>
  `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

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
