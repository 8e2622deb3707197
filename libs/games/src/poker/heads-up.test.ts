import { describe, expect, it } from 'vitest';
import { playLines } from '#test/lines.ts';
import { answering, playScript, rigged } from '#test/poker.ts';
import { poker } from './index.ts';

const ONE_HAND = { options: { hands: 1 } };
const example = rigged('poker', { hands: ['As Ks', 'Qh Qd'], board: 'Kd 7c 2h 9s 4d' });
const handStarts = (lines) => lines.filter((line) => line.startsWith('0 0 '));
const buttonAndStacks = (lines) =>
  handStarts(lines).map((line) => line.split(' ').slice(6).join(' '));

describe('the lines of heads-up poker', () => {
  it('are those of the worked example', () => {
    const { heard, actions } = playScript(example, [
      [25, 40],
      [20, 0, 0],
    ]);
    const flop = ['0 1 13 D', '0 1 7 C', '0 1 2 H'];
    const nextHand = expect.stringMatching(/^0 0 \d+ [SHDC] \d+ [SHDC] 2 1020 965$/);
    expect(heard[0].slice(0, 9)).toEqual([
      ...['0 1 10 5', '0 0 1 S 13 S 1 995 990', '0 2 5'],
      ...[...flop, '0 2 0', '0 3 1', nextHand],
    ]);
    expect(heard[1].slice(0, 10)).toEqual([
      ...['0 2 10 5', '0 0 12 H 12 D 1 995 990', '0 2 20'],
      ...[...flop, '0 2 0', '0 2 40', '0 3 1', nextHand],
    ]);
    expect(actions.slice(0, 5)).toEqual([
      '1 raise 25',
      '2 call 20',
      '2 check',
      '1 raise 40',
      '2 fold',
    ]);
  });

  it('give the board without prompts after an all-in, show no cards and end with the winner', () => {
    const { heard, outcome } = playScript(example, [[995], []]);
    expect(heard[1].slice(2)).toEqual([
      ...['0 2 990', '0 1 13 D', '0 1 7 C', '0 1 2 H', '0 1 9 S', '0 1 4 D', '0 3 1'],
    ]);
    expect(outcome).toEqual([
      { rank: 1, score: 1000, rounds: 1 },
      { rank: 2, score: -1000, rounds: 1 },
    ]);
  });

  it('name nobody as the winner of a split pot, and equal stacks draw', () => {
    const game = rigged('poker', { hands: ['2s 3h', '2d 3c'], board: 'As Kd Qc Jh Ts' });
    const { heard, ranks, scores } = playScript(game, [[36], []], ONE_HAND);
    expect([heard[0].at(-1), ranks, scores]).toEqual(['0 3 0', [1, 1], [0, 0]]);
  });

  it('ask for the whole call from a shorter stack, and return what it cannot match', () => {
    const game = rigged('poker', {
      hands: ['2s 7h', 'As Ah'],
      board: 'Kd 8c 3h 9s 4d',
      stacks: [1700, 300],
    });
    const { heard, actions, scores } = playScript(game, [[1000], [290]], ONE_HAND);
    expect([heard[1][2], actions]).toEqual(['0 2 995', ['1 raise 1000', '2 all-in']]);
    expect(scores).toEqual([400, -400]);
  });
});

describe('a reply, with 5 to call and 995 in hand', () => {
  it.each([
    ['995', 'all-in'],
    ['9'.repeat(400), 'all-in'],
    ['994', 'raise 994'],
    ['6', 'raise 6'],
    ['5', 'call 5'],
    [' \t+005 \r', 'call 5'],
    ['4', 'fold'],
    ['-0', 'fold'],
    ['-7', 'fold'],
  ])('%#: is read as a number', (reply, action) => {
    const { actions, replay } = playScript('poker', [[reply], []], ONE_HAND);
    expect([actions[0], replay.faults]).toEqual([`1 ${action}`, []]);
  });

  it.each(['', 'call', '5.0', '1e1', '0x5', '5 5', '+ 5', '٥'])(
    '%j loses only that hand',
    (reply) => {
      const { heard, replay, outcome } = playScript('poker', [[reply], []], {
        options: { hands: 2 },
      });
      const message = `${JSON.stringify(reply)} is not a whole number of chips`;
      expect(replay.faults).toEqual([{ kind: 'illegal', message, seat: 0, turn: 1 }]);
      expect(heard[0][3]).toBe('0 3 2');
      expect(buttonAndStacks(heard[0])).toEqual(['1 995 990', '2 985 1000']);
      expect(outcome.map(({ score }) => Math.abs(score) < 20)).toEqual([true, true]);
    },
  );
});

describe('heads-up betting', () => {
  it('starts with the button before the flop, and ends with it afterwards', () => {
    const checks = ['2 check', '1 check'];
    expect(playScript('poker', [[], []], ONE_HAND).actions).toEqual([
      ...['1 call 5', '2 check', ...checks, ...checks, ...checks],
    ]);
  });

  it('folds on a negative reply, even where a check is free', () => {
    expect(playScript('poker', [[5], [-1]], ONE_HAND).scores).toEqual([10, -10]);
  });

  it('substitutes a check where that is free, else a fold', () => {
    const settings = { ...ONE_HAND, onIllegal: 'substitute' };
    const { actions, replay } = playScript(
      'poker',
      [
        [5, 30],
        ['?', '?', '?'],
      ],
      settings,
    );
    expect(actions).toEqual(['1 call 5', '2 check', '2 check', '1 raise 30', '2 fold']);
    expect([replay.substitutions.length, replay.faults]).toEqual([3, []]);
  });

  it('allows raises of one chip, until the chips run out', () => {
    const raisers = [0, 1].map(() => answering((owed) => owed + 1));
    const { turns } = playLines(poker, raisers, ONE_HAND).replay;
    expect(turns).toHaveLength(991);
    expect(turns.slice(-2)).toEqual([
      [null, 'all-in'],
      ['all-in', null],
    ]);
  });
});

describe('a heads-up match', () => {
  const folding = Array(100).fill(-1);

  it('has 100 hands, with the button alternating', () => {
    const { heard, outcome } = playScript('poker', [folding, folding]);
    expect(buttonAndStacks(heard[0])).toEqual(Array(50).fill(['1 995 990', '2 985 1000']).flat());
    expect(outcome).toEqual(Array(2).fill({ rank: 1, score: 0, rounds: 100 }));
  });

  it('ends before a hand whose blind a player cannot pay', () => {
    const { heard, outcome } = playScript('poker', [folding, []], { options: { stack: 14 } });
    expect(handStarts(heard[0])).toHaveLength(1);
    expect(outcome[0]).toEqual({ rank: 2, score: -5, rounds: 1 });
  });

  it('deals to a stack that equals its blind, which is then all-in and never asked', () => {
    const { heard, actions } = playScript('poker', [folding, []], {
      options: { stack: 15, hands: 2 },
    });
    expect(buttonAndStacks(heard[0])).toEqual(['1 10 5', '2 0 15']);
    expect(actions).toEqual(['1 fold', '2 call 5']);
  });

  it.each(['timeout', 'crash', 'memory'])(
    'is lost with the whole stack by a %s, even when ahead',
    (kind) => {
      const { outcome } = playScript('poker', [
        [500, 1, { kind, message: '' }],
        [495, 0, 0],
      ]);
      expect(outcome).toEqual([
        { rank: 2, score: -1000, rounds: 2 },
        { rank: 1, score: 1000, rounds: 2 },
      ]);
    },
  );

  it('is drawn if both bots fail at once', () => {
    const crash = () => {
      throw { kind: 'crash', message: '' };
    };
    expect(playLines(poker, [crash, crash]).outcome).toEqual(
      Array(2).fill({ rank: 1, score: 0, rounds: 1 }),
    );
  });

  it('plays through opening hands in which the blinds leave nobody a choice', () => {
    const options = { stack: 10, smallBlind: 10 };
    const matches = Array.from({ length: 60 }, (_, seed) =>
      playScript('poker', [[], []], { seed, options }),
    );
    for (const { heard, replay, outcome } of matches) {
      expect(replay.turns).toEqual([]);
      expect(
        heard[1]
          .slice(1)
          .map((line) => line[2])
          .join(''),
      ).toBe('0111113'.repeat(outcome[0].rounds));
      expect(heard[1].at(-1)).toBe(outcome[0].score === 10 ? '0 3 1' : '0 3 2');
    }
    expect(matches.some(({ outcome }) => outcome[0].rounds > 1)).toBe(true);
  });
});

describe('the blinds', () => {
  it.each([
    [{ bigBlind: 100 }, '100 50', 10],
    [{ bigBlind: 1 }, '1 1', 1000],
    [{ bigBlind: 20, smallBlind: 3 }, '20 3', 50],
    [{ smallBlind: 50 }, '10 10', 100],
    [{ stack: 4 }, '4 2', 250],
  ])('for %j are %s, and a chip is %i mbb', (given, blinds, perUnit) => {
    const { heard, options } = playScript('poker', [[], []], { options: { hands: 1, ...given } });
    expect(heard[0][0]).toBe(`0 1 ${blinds}`);
    expect(poker.rules.winnings.standard(options)).toEqual({ unit: 'mbb', perUnit });
  });
});
