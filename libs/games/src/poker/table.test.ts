import { describe, expect, it } from 'vitest';
import { playLines } from '#test/lines.ts';
import { answering, playScript, rigged, startOf } from '#test/poker.ts';
import { pokerTable } from './index.ts';
import { cutPots } from './pots.ts';

const ONE_HAND = { options: { hands: 1 } };
const CRASH = { kind: 'crash', message: '' };
const ALL_IN = 1e6;
const BOARD = 'Kd 8c 3h 9s 4d';
const BOARD_LINES = ['0 1 13 D', '0 1 8 C', '0 1 3 H', '0 1 9 S', '0 1 4 D'];

/** The first seat holds the best hand, the second the next best, and so on. */
const descending = (stacks) =>
  rigged('poker-table', { hands: ['As Ah', 'Qs Qh', 'Js Jh', 'Ts Th'], board: BOARD, stacks });

/** For each hand that a seat heard of, the blinds' line and the stacks' lines. */
const openings = (lines, seats) =>
  lines.flatMap((line, at) =>
    line.startsWith('0 0 ') ? lines.slice(at + 1, at + seats + 2).join(', ') : [],
  );

/** A caller, which crashes on hearing a line. */
function crashingAt(fatalLine, answer = (owed) => owed) {
  const bot = answering(answer);
  return (line) => {
    if (line === fatalLine) throw CRASH;
    return bot(line);
  };
}

describe('the lines at a table', () => {
  it('tell a whole hand with a side pot, also to a player who folded', () => {
    const game = descending([50, 120, 1000, 1000]);
    const { heard, scores } = playScript(game, [[ALL_IN], [ALL_IN], [290], [80, 0]], ONE_HAND);
    const opening = ['3 2', '4 1000', '1 50', '2 115', '3 990'];
    const ending = [
      ...[...BOARD_LINES, '0 4 1 1 S 1 H', '0 4 2 12 S 12 H', '0 4 3 11 S 11 H'],
      ...['0 3 1', '0 3 2'],
    ];
    expect(heard[3]).toEqual([
      ...['0 4 4 10 5', '0 0 10 S 10 H', ...opening],
      ...['4 10', '1 50', '2 115', '3 290', '4 220', ...ending],
    ]);
    expect(heard[0]).toEqual([
      ...['0 1 4 10 5', '0 0 1 S 1 H', ...opening],
      ...['4 80', '1 80', '2 115', '3 290', '4 -1', ...ending],
    ]);
    // The pots are 200 and 170, and the third player gets 180 back.
    expect(scores.map((score) => score + 1000)).toEqual([200, 170, 880, 920]);
  });

  it('show no cards when all others fold', () => {
    const { heard } = playScript('poker-table', [[0], [0], []], ONE_HAND);
    expect(heard[2].slice(6)).toEqual(['1 -1', '2 -1', '0 3 3']);
  });

  it('keep their own form with two seats, where the button posts the small blind', () => {
    const { heard } = playScript('poker-table', [[], []], { options: { hands: 2 } });
    expect(heard[1][0]).toBe('0 2 2 10 5');
    expect(heard[1].slice(2, 7)).toEqual(['2 1', '1 995', '2 990', '1 5', '2 0']);
    expect(heard[1].slice(10, 12)).toEqual(['2 0', '1 0']);
    expect(openings(heard[1], 2)[1]).toMatch(/^1 2, 2 \d+, 1 \d+$/);
  });

  it('list eliminated seats last, skip them with the button, and stop for them', () => {
    const game = descending([1000, 100, 1000, 1000]);
    const folds = [-1, -1, -1];
    const scripts = [[100, ...folds], [ALL_IN], folds, folds];
    const { heard } = playScript(game, scripts, { options: { hands: 3 } });
    expect(openings(heard[0], 4).slice(1)).toEqual([
      '1 4, 3 990, 4 995, 1 1100, 2 0',
      '3 1, 4 995, 1 1110, 3 980, 2 0',
    ]);
    expect([openings(heard[1], 4).length, heard[1].at(-1)]).toEqual([1, '0 3 1']);
  });
});

describe('betting at a table', () => {
  it('starts left of the big blind, and after the flop left of the button', () => {
    const { actions } = playScript('poker-table', [[], [], [], []], ONE_HAND);
    expect(actions.slice(0, 8)).toEqual([
      ...['4 call 10', '1 call 10', '2 call 5', '3 check'],
      ...['2 check', '3 check', '4 check', '1 check'],
    ]);
  });

  it('is reopened by an all-in that raises one chip', () => {
    const { actions } = playScript(
      descending([1000, 1000, 101]),
      [[100, 50], [], [ALL_IN]],
      ONE_HAND,
    );
    expect(actions.slice(0, 5)).toEqual([
      '1 raise 100',
      '2 call 95',
      '3 all-in',
      '1 raise 50',
      '2 call 50',
    ]);
  });

  it('does not ask one who owes nothing when no opponent can bet', () => {
    const { actions } = playScript(descending([8, 1000, 1000]), [[ALL_IN], [0], []], ONE_HAND);
    expect(actions).toEqual(['1 all-in', '2 fold']);
  });

  it('lets a short stack post what it has, while the others owe a full big blind', () => {
    const game = descending([3, 1000, 1000]);
    const { heard, actions } = playScript(game, [[-1], [-1], []], { options: { hands: 2 } });
    expect(openings(heard[0], 3)[1]).toBe('1 3, 2 995, 3 1000, 1 0');
    expect(actions.slice(2, 5)).toEqual(['2 call 10', '3 call 5', '3 check']);
  });
});

describe('pots', () => {
  const cut = (...stakes) =>
    cutPots(stakes.map((paid, seat) => ({ seat, paid: Math.abs(paid), folded: paid < 0 }))).map(
      ({ chips, contenders }) => [chips, contenders.map(({ seat }) => 'ABCD'[seat]).join('')],
    );

  it('are cut at the total of each unfolded player, without the unmatched chips', () => {
    expect(cut(50, 120, 300, -80)).toEqual([
      [200, 'ABC'],
      [170, 'BC'],
    ]);
  });

  it('take folded chips from above the top layer', () => {
    expect(cut(3, 6, -10, -10)).toEqual([
      [12, 'AB'],
      [17, 'B'],
    ]);
  });

  it('are shared by a tie, with leftover chips going left of the button first', () => {
    const game = rigged('poker-table', {
      hands: ['2s 3h', '2d 3c', '2h 3d', '2c 3s'],
      board: 'As Kd Qc Jh Ts',
    });
    const { heard, scores } = playScript(game, [[], [-1], [], []], ONE_HAND);
    expect([heard[1].at(-1), scores]).toEqual(['0 3 1 3 4', [1, -5, 2, 2]]);
  });
});

describe('the result at a table', () => {
  it('ranks those eliminated in one hand by their stacks before it, and equal ones tie', () => {
    const game = descending([1000, 200, 700, 200]);
    const { ranks, outcome } = playScript(game, Array(4).fill([ALL_IN]));
    expect([ranks, outcome[0].rounds]).toEqual([[1, 3, 2, 3], 1]);
  });

  it('ranks a later elimination higher, and a forfeit below all', () => {
    const game = descending([2000, 1000, 900, 20]);
    const { ranks, scores, outcome } = playScript(game, [
      [900],
      [-1, CRASH],
      [ALL_IN],
      [-1, ...Array(99).fill(ALL_IN)],
    ]);
    expect(ranks).toEqual([1, 4, 3, 2]);
    expect(scores.slice(1)).toEqual([-1000, -1000, -1000]);
    expect(new Set(outcome.map(({ rounds }) => rounds)).size).toBe(1);
  });

  it('folds a forfeiting player, whose stack leaves play while the others go on', () => {
    const scripts = [[CRASH], [-1], [-1]];
    const { heard, outcome } = playScript('poker-table', scripts, { options: { hands: 2 } });
    expect(heard[2].slice(6, 9)).toEqual(['1 -1', '2 -1', '0 3 3']);
    expect(openings(heard[2], 3)[1]).toBe('3 2, 2 990, 3 995, 1 0');
    expect(outcome).toEqual([
      { rank: 3, score: -1000, rounds: 2 },
      { rank: 1, score: 5, rounds: 2 },
      { rank: 2, score: -5, rounds: 2 },
    ]);
  });

  it('folds a player that fails while it listens, and leaves the turn where it was', () => {
    const bots = ['caller', 'caller', crashingAt('4 10'), 'caller'];
    const { heard } = playLines(pokerTable, bots, ONE_HAND);
    expect(heard[1].slice(7, 11)).toEqual(['4 10', '3 -1', '1 10', '2 5']);
  });

  it('keeps a forfeiting player in the hand if it is all-in', () => {
    const bots = [crashingAt('2 95', () => ALL_IN), 'caller', 'caller'];
    const { heard, outcome } = playLines(descending([100, 1000, 1000]), bots, ONE_HAND);
    expect(heard[1].at(-1)).toBe('0 3 1');
    expect(outcome.map(({ rank }) => rank)).toEqual([3, 1, 1]);
    expect(outcome.map(({ score }) => score)).toEqual([-1000, -100, -100]);
  });

  it('excuses a bot that leaves on losing its last chip', () => {
    const bots = ['caller', 'caller', crashingAt('0 3 1')];
    const { replay } = playLines(descending([1000, 1000, 10]), bots, { options: { hands: 2 } });
    expect(replay.faults).toMatchObject([{ seat: 2, kind: 'crash', excused: true }]);
  });

  it('has scores that cancel after a forfeit if there are two seats', () => {
    expect(playScript('poker-table', [[], [CRASH]]).scores).toEqual([1000, -1000]);
  });
});

describe('the drawing', () => {
  it('shows the hand in play, and how it ended', () => {
    const game = descending([50, 120, 1000, 1000]);
    const state = startOf(game, 4, { hands: 1 });
    const play = (...actions) => {
      for (const action of actions) game.rules.apply(state, Array(4).fill(action));
      return game.drawText(state);
    };
    expect(play('raise 80', 'all-in', 'all-in', 'raise 290')).toEqual([
      'hand 1 of 1, pot 550, board -',
      '          cards   stack    paid',
      'A button  As Ah       0      50  all-in',
      'B         Qs Qh       0     120  all-in',
      'C         Js Jh     700     300',
      'D         Ts Th     920      80  to act, 220 to call',
    ]);
    expect(play('fold').at(-1)).toBe(
      'hand 1 on Kd 8c 3h 9s 4d: A won 200 with one pair; B won 170 with one pair',
    );
  });
});
