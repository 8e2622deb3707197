import { expect, it } from 'vitest';
import { reasonOf } from './text.ts';

const entrants = [
  { name: 'deleted:1', bot: 'deleted:1' },
  { name: 'random', bot: 'builtin:random' },
  { name: 'mine', bot: 'mine@1' },
  { name: 'deleted:2', bot: 'deleted:2' },
];
const WINS = { pass: 2, undecided: 1 };

it.each([
  ['mine', ['undecided', 'pass'], 'deleted:1 was deleted, so its remaining games cannot be played'],
  ['mine', ['pass', 'undecided'], 'played 3 of 6 games'],
  ['deleted:2', ['pass', 'undecided'], expect.stringMatching(/^deleted:2 was deleted/)],
])('says why %s is undecided with series of %j', (bot, verdicts, reason) => {
  const series = verdicts.map((verdict, at) => ({
    ...{ opponent: entrants[at].name, verdict },
    ...{ wins: WINS[verdict], draws: 0, losses: 0 },
  }));
  const judged = { bot, verdict: 'undecided', problem: null, series, faults: {} };
  expect(reasonOf({ entrants, need: { wins: 2, games: 3 } }, judged)).toEqual(reason);
});
