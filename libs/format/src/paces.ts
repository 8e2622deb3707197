// The clocks, limits and openings of an evaluation, in words.

import { makeTimeControl, type Conditions, type Entrant, type Pace } from '@ludus/contracts';
import { count, counted } from './text.ts';

const describePace = ({ tc, nodes, depth, cores }: Pace) =>
  [
    tc && `clock ${makeTimeControl(tc)}`,
    nodes && counted(nodes, 'node'),
    depth && `depth ${depth}`,
    cores && counted(cores, 'core'),
  ].filter((words) => typeof words === 'string');

/** Those that a heading lists, such as "clock 10+0.1" and "a book of 500 openings". Names are as they are. */
export function describeTerms(
  { pace = {}, cases, book, openings, refereeBot }: Conditions,
  bots: readonly Pick<Entrant, 'name' | 'pace'>[] = [],
): string[] {
  return [
    cases && counted(cases.count, 'case'),
    refereeBot && `referee ${refereeBot.hash.slice(0, 12)}`,
    ...describePace(pace),
    ...bots.map(({ name, pace }) => pace && `${name} with ${describePace(pace).join(' and ')}`),
    book && `a book of ${counted(book.count, 'opening')}`,
    openings && `${count(openings)} random ${openings === 1 ? 'move' : 'moves'} first`,
  ].filter((words) => typeof words === 'string');
}
