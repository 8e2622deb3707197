import { expect, it } from 'vitest';
import { describeMatchScore } from './scores.ts';

it.each([
  [0, '0'],
  [12.5, '12.5'],
  [0.00042, '0.00042'],
  [-0.00042, '-0.00042'],
  [0.1 + 0.2, '0.3'],
  [1234567.25, '1,234,567.25'],
])("writes a match's score of %d as %s", (score, text) => {
  expect(describeMatchScore(score)).toBe(text);
});
