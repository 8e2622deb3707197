import { hasRules, unmetNeeds } from '@ludus/contracts';
import { expect, it } from 'vitest';
import { slotsFor } from './attempts.ts';
import { abilitiesOf } from './match-worker.ts';

const conditionsOf = (protocol) => ({
  game: 'tron',
  gameHash: 'ab',
  limits: {},
  referee: { protocol, runner: 'process', language: 'java' },
});

it('sends a referee only to workers that have its language', () => {
  const [python, both] = [['bubblewrap:python'], ['bubblewrap:python', 'docker:java']].map(
    abilitiesOf,
  );
  const conditions = conditionsOf('codingame');
  expect([hasRules(python, conditions), hasRules(both, conditions)]).toEqual([false, true]);
  const bots = [{ runner: 'process', language: 'python' }];
  expect(unmetNeeds([python], bots, conditions)).toMatch(
    /^no worker can run the referee of tron.* java /,
  );
  expect(unmetNeeds([python, both], bots, conditions)).toBeUndefined();
});

it('plays no more matches by the clock than there are cores', () => {
  const atOnce = (protocol, slots, cores) =>
    Math.floor(
      slots /
        slotsFor({ kind: 'batch', conditions: conditionsOf(protocol), bots: [] }, slots, cores),
    );
  expect([atOnce('command', 8, 2), atOnce('command', 3, 2), atOnce('command', 2, 4)]).toEqual([
    2, 1, 2,
  ]);
  expect(atOnce('codingame', 8, 2)).toBe(8);
});
