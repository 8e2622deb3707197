import { describe, expect, it } from 'vitest';
import { MatchLogs } from './match-logs.ts';

const MB = 2 ** 20;
const replay = { turns: Array.from({ length: 20 }, () => [1]) };
const entry = (turn, length, letter = 'a') => ({ seat: 0, turn, text: letter.repeat(length) });
const storing = (stored) => new MatchLogs({ replay, stored, logKb: 1, repeats: [] });

describe('MatchLogs', () => {
  it('has no gaps in a log that is short of its limit', () => {
    expect(storing([entry(3, 500), entry(4, 500)]).gaps).toEqual([]);
  });

  it('takes the first entry of a full log as cut, and those before it as dropped', () => {
    const logs = storing([entry(2, 24), entry(3, 1000)]);
    expect([logs.gaps, logs.isCut(2, 0), logs.isCut(3, 0)]).toEqual([[0, 1, 2], true, false]);
  });

  it('sees that a later turn was cut by its bytes', () => {
    const logs = storing([entry(1, 10), entry(5, 512, 'é')]);
    expect([logs.isCut(5, 0), logs.canRecover(5), logs.lacks(6)]).toEqual([true, true, false]);
  });

  it('asks for no turn again that is too long for a repeat, and knows that it is cut', () => {
    const logs = storing(null).with({ fromTurn: 0, replay, logs: [entry(1, MB)] });
    expect([logs.firstRecoverable, logs.isCut(1, 0)]).toEqual([2, true]);
  });

  it('recovers nothing from the turn in which a repeat plays otherwise', () => {
    const other = { turns: replay.turns.with(4, [2]) };
    const logs = storing(null).with({ fromTurn: 0, replay: other, logs: [entry(5, 1)] });
    expect([logs.partsAt, logs.firstRecoverable, logs.entries]).toEqual([5, undefined, []]);
  });

  it('begins at the wanted turn, but earlier for someone who steps back', () => {
    const from10 = (...logs) => storing(null).with({ fromTurn: 10, replay, logs });
    const full = from10(entry(10, MB / 2), entry(16, MB / 2));
    expect([storing(null).startFor(9), full.startFor(17)]).toEqual([9, 17]);
    expect([full.startFor(9), from10(entry(10, 1)).startFor(9)]).toEqual([6, 0]);
  });
});
