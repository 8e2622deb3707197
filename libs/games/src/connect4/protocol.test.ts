import { describe, expect, it } from 'vitest';
import { playLines } from '#test/lines.ts';
import { connect4 } from './index.ts';

const AS_PROCESSES = ['./a', './b'];
const FULL_BOARD = '666555654579644777499141171918882922228833333';

/** Answers each prompt with the next of these, or fails with it. */
function saying(answers) {
  const left = [...answers];
  return (line) => {
    if (!/^\d$/.test(line)) return undefined;
    if (left[0].kind) throw left[0];
    return left.shift();
  };
}

const play = (first, second, settings) =>
  playLines(connect4, [saying(first), saying(second)], { aliases: AS_PROCESSES, ...settings });
const ranksOf = ({ outcome }) => outcome.map(({ rank }) => rank);

describe('the Connect 4 protocol', () => {
  it('passes on every move but the last, and then the result', () => {
    const played = play('5555', '111');
    expect(played.heard).toEqual([
      ['0', '1', '1', '1', '200'],
      ['5', '5', '5', '201'],
    ]);
    expect(played.outcome).toEqual([
      { rank: 1, score: 1 },
      { rank: 2, score: 0 },
    ]);
  });

  it('tells both of a draw on a full board', () => {
    const movesOf = (seat) => [...FULL_BOARD].filter((_, index) => index % 2 === seat);
    const played = play(movesOf(0), movesOf(1));
    expect(played.heard.map((lines) => lines.at(-1))).toEqual(['202', '202']);
    expect(ranksOf(played)).toEqual([1, 1]);
  });

  it.each(['10', '0', '-3', '', 'five', '5.0', '5 5', '0x5'])('answers "%s" with 400', (reply) => {
    const played = play('5', [reply]);
    expect(played.heard).toEqual([
      ['0', '200'],
      ['5', '400'],
    ]);
    expect(played.replay.faults).toMatchObject([{ seat: 1, kind: 'illegal', turn: 2 }]);
  });

  it('answers a full column with 400', () => {
    expect(play('111', '111').heard.map((lines) => lines.at(-1))).toEqual(['200', '400']);
  });

  it('ignores blanks and a carriage return around the number', () => {
    expect(play([' 5', '5\r', '\t5 \r', '5'], '111').replay).toEqual(play('5555', '111').replay);
  });

  it.each(['timeout', 'crash', 'memory'])('gives the other 200 after a %s', (kind) => {
    const played = play('55', ['1', { kind, message: '' }]);
    expect(played.heard[0]).toEqual(['0', '1', '200']);
    expect(ranksOf(played)).toEqual([1, 2]);
  });

  it('plays on from a substituted move, and sends no 400', () => {
    const { heard, replay } = play(Array(23).fill('?'), Array(23).fill('?'), {
      onIllegal: 'substitute',
    });
    expect(heard[1][0]).toBe(String(replay.turns[0][0]));
    expect(replay.faults).toEqual([]);
    expect(heard.flat()).not.toContain('400');
  });

  it('tells the classic size to an isolate, and never to a process', () => {
    const { heard } = play('5555', '111', {
      options: { size: '7x6' },
      aliases: ['./a', undefined],
    });
    expect(heard.map(([first]) => first)).toEqual(['0', 'size 7 6']);
  });
});

describe.each(['9x5', '7x6'])('the built-in bots on %s', (size) => {
  const playMany = (bots, count) =>
    Array.from({ length: count }, (_, seed) =>
      playLines(connect4, bots, { seed, options: { size } }),
    );
  const faultsIn = (matches) => matches.flatMap(({ replay }) => replay.faults);

  it('random plays legally, in every column and up to the top', () => {
    const matches = playMany(['random', 'random'], 30);
    const [width, height] = size.split('x').map(Number);
    const games = matches.map(({ replay }) => replay.turns.flat().filter(Boolean));
    const heights = games.flatMap((moves) => moves.map((x) => moves.filter((y) => y === x).length));
    expect(faultsIn(matches)).toEqual([]);
    expect(new Set(games.flat()).size).toBe(width);
    expect(Math.max(...heights)).toBe(height);
  });

  it('lookahead beats random, though it moves second', () => {
    const matches = playMany(['random', 'lookahead'], 10);
    expect(faultsIn(matches)).toEqual([]);
    expect(matches.map(ranksOf)).toEqual(Array(10).fill([2, 1]));
  });

  it('lookahead plays different matches against itself', () => {
    const matches = playMany(['lookahead', 'lookahead'], 4);
    expect(faultsIn(matches)).toEqual([]);
    expect(new Set(matches.map(({ replay }) => replay.turns.join())).size).toBe(4);
  });
});
