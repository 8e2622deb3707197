import { expect, it } from 'vitest';
import { boundingElo, describeChange } from './ratings.ts';

it.each([
  [0.6, 0.4, '10 to 90', undefined],
  [1, 0.4, 'at least 10', 10],
  [0.6, 0, 'at least 10', 10],
  [0, 0.4, 'at most 90', 90],
  [0.6, 1, 'at most 90', 90],
])(
  'a score of %d against one of %d is a change of %s',
  (candidateScore, baselineScore, text, end) => {
    const change = { candidateScore, baselineScore, eloLow: 10, eloHigh: 90 };
    expect([describeChange(change, String), boundingElo(change)]).toEqual([text, end]);
  },
);
