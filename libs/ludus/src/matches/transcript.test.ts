import { bundledGame } from '#test/games.ts';
import { parseOptions } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { describeResult } from '../text.ts';
import { describeDifference, matchLines } from './transcript.ts';

const NAMES = ['mine', 'yours', 'c', 'd'];
const seatsOf = (...results) =>
  results.map(([rank, score, fault = null], seat) => ({ bot: NAMES[seat], rank, score, fault }));

function shown(name, seats, turns, faults = []) {
  const game = bundledGame(name);
  const cpuMicros = seats.map((_, seat) => [100, 1000 * (seat + 1), 20]);
  return {
    game,
    conditions: parseOptions(game.rules.options, {}),
    match: { seed: 1, seats },
    replay: { turns, faults, cpuMicros, substitutions: [] },
  };
}

const turnLines = (match, logs = []) =>
  [...matchLines(match, logs, false)].filter((line) => / ms$|^ {6}[a-zA-Z]/.test(line));

describe('a result in words', () => {
  it.each([
    ['yours wins 3-1 against mine', [2, 1], [1, 3]],
    ['draw 2-2 between mine, yours', [1, 2], [1, 2]],
    ['yours (40) wins against mine (-40)', [2, -40], [1, 40]],
    ['c (9) wins against mine (0), yours (0)', [2, 0], [3, 0], [1, 9]],
    ['mine (5), c (5) share the win against yours (-10)', [1, 5], [3, -10], [1, 5]],
    ['draw between mine (0), yours (0), c (0)', [1, 0], [1, 0], [1, 0]],
  ])('%s', (words, ...results) => {
    expect(describeResult(seatsOf(...results))).toBe(words);
  });
});

describe('a replay', () => {
  const WON = seatsOf([1, 1], [2, 0]);
  const fault = { seat: 1, turn: 2, kind: 'illegal', message: 'no \u001b room' };

  it('puts seats that act at once side by side', () => {
    expect(
      turnLines(
        shown(
          'fruitbots',
          WON,
          [
            [1, 6],
            [null, null],
          ],
          [fault],
        ),
      ),
    ).toEqual([
      '   0  A start     0.10 ms    B start     0.10 ms',
      '   1  A EAST      1.00 ms    B PASS      2.00 ms',
      '   2  A -         0.02 ms    B -         0.02 ms',
      '      yours: illegal on turn 2: no \\u001b room',
    ]);
  });

  it('shows only who moved or failed where seats take turns', () => {
    const match = shown(
      'connect4',
      WON,
      [
        [5, null],
        [null, null],
      ],
      [fault],
    );
    expect(turnLines(match, [{ seat: 0, turn: 1, text: 'middle\n' }])).toEqual([
      '   0  A mine   start       0.10 ms',
      '   0  B yours  start       0.10 ms',
      '   1  A mine   column 5    1.00 ms',
      '      A| middle',
      '   2  B yours  -           0.02 ms',
      '      yours: illegal on turn 2: no \\u001b room',
    ]);
  });

  it('does not call an excused ending a fault', () => {
    const match = shown(
      'connect4',
      WON,
      [
        [5, null],
        [null, null],
      ],
      [{ ...fault, excused: true }],
    );
    expect(turnLines(match).at(-1)).toBe(
      '      yours has finished, which is no fault: no \\u001b room',
    );
  });

  it('ends a match of many seats with their ranking', () => {
    const seats = seatsOf([3, 0, fault], [1, 1200], [2, -5]);
    expect([...matchLines(shown('uno', seats, []), [], false)].at(-1).split('\n')).toEqual([
      '#  Seat  Bot    Score  Fault',
      '1  B     yours  1,200',
      '2  C     c         -5',
      '3  A     mine       0  illegal',
    ]);
  });

  it('draws the start of each round', () => {
    const match = shown('connect4', WON, [
      [1, null],
      [null, 2],
      [3, null],
      [null, 4],
      [5, null],
    ]);
    match.game = {
      ...match.game,
      rounds: { numberOf: ({ discs }) => 1 + Math.floor(discs / 2) },
      drawText: ({ discs }) => [`discs ${discs}`],
    };
    expect([...matchLines(match, [], false)].filter((line) => line.startsWith('discs'))).toEqual(
      [0, 2, 4, 5].map((discs) => `discs ${discs}`),
    );
  });

  it('says how every hand of poker ended, though the blinds decide them all', () => {
    const match = shown('poker-table', WON, []);
    match.conditions = parseOptions(match.game.rules.options, {
      stack: 1000,
      bigBlind: 1000,
      smallBlind: 1000,
    });
    match.match.seed = 222016530327819;
    const ended = [...matchLines(match, [], false)].flatMap(
      (line) => /^hand (\d+) on/.exec(line)?.[1] ?? [],
    );
    expect(ended).toEqual(['1', '2']);
  });

  it('compares the moves of a bot that played on after a fault', () => {
    const playing = (column) => {
      const match = shown(
        'connect4',
        WON,
        [
          [5, null],
          [null, column],
        ],
        [{ ...fault, turn: 1 }],
      );
      return {
        ...match,
        game: { ...match.game, rules: { ...match.game.rules, applyFault: () => [] } },
      };
    };
    expect(
      describeDifference(playing(1), playing(2), 2).filter((line) => line.includes('now')),
    ).toEqual(['yours (B) played column 1, and now plays column 2']);
  });
});
