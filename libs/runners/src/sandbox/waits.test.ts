import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import waits from './waits.pl?raw';

/** The wait and the longest run in a turn, in ms, given how long each thread ran and waited in it. */
function measure(cores, threads) {
  const script = `
    my %pace = (cores => ${cores});
    my ($ended, @threads) = (0, ${threads.map((thread) => `[${thread}]`).join()});
    sub most { (sort { $b <=> $a } @_)[0] }
    sub read_clock { 0 } sub process_cpu_micros { 0 } sub bot_processes { 1 } sub entries { 0 .. $#threads }
    sub slurp { join ' ', map { (7 + $ended * $_) * 1e6 } @{ $threads[ $_[0] =~ s/.*task.(\\d+).*/$1/r ] } }
    ${waits}
    begin_waits(); $ended = 1; look_at_threads();
    print waited_micros(${threads.reduce((sum, [ran]) => sum + 1000 * ran, 0)}) / 1000, ' ', longest_run_micros() / 1000;`;
  return execFileSync('perl', { input: script, encoding: 'utf8' }).split(' ').map(Number);
}

// prettier-ignore
it.each([
  ['one thread', 1, [[50, 30], [0, 0]], 30],
  ['twelve threads that crowd each other', 1, Array(12).fill([50, 550]), 0],
  ['two threads that also wait for another program', 1, [[50, 80], [50, 80]], 30],
  ['a thread on each of two cores', 2, [[50, 40], [50, 20]], 30],
])('finds the wait of %s', (_, cores, threads, waited) => {
  expect(measure(cores, threads)).toEqual([waited, 50]);
});
