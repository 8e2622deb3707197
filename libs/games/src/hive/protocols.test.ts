import { parseOptions } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { afterMoves, positionOf, randomGame } from '#test/hive.ts';
import { loadBuiltin, playLines } from '#test/lines.ts';
import { hanze } from './hanze.ts';
import { hive } from './index.ts';
import { Notation } from './notation.ts';
import { PASS, START } from './position.ts';
import { rules } from './rules.ts';
import { uhp } from './uhp.ts';

function conversationAfter(moves, options = {}) {
  const conversation = uhp.converse({ options: parseOptions(rules.options, options).options });
  const opening = conversation.open(rules.view(afterMoves(moves), 0));
  return { ...conversation, opening };
}

describe('uhp', () => {
  const STACKED = 'wB1;bQ wB1-;wQ -wB1;bB1 bQ-;wQ \\wB1;bB1 bQ;wA1 -wQ;bB1 wB1';

  it('reads the banner, then tells the seeded plies, and waits for each ok', () => {
    const reply = { untilLine: 'ok' };
    expect(conversationAfter('wS1;bG1 \\wS1').opening).toEqual(
      ['', 'newgame Base\n', 'play wS1\n', 'play bG1 \\wS1\n'].map((text) => ({ text, reply })),
    );
  });

  it('tells both bots every ply, their own too, and then to exit', () => {
    const { heard } = playLines(hive, ['random', 'random'], { options: { maxPlies: 8 } });
    const words = heard.map((lines) => lines.map((line) => line.split(' ')[0]).join(' '));
    expect(words).toEqual([
      'newgame play play play play bestmove play play bestmove play play exit',
      'newgame play play play play play bestmove play play bestmove play exit',
    ]);
  });

  it.each([
    [{}, 'bestmove time 00:00:01\n'],
    [{ searchSeconds: 75 }, 'bestmove time 00:01:15\n'],
    [{ searchDepth: 3 }, 'bestmove depth 3\n'],
  ])('limits the search with %j', (options, text) => {
    expect(conversationAfter('', options).prompt().text).toBe(text);
  });

  it.each([
    ['wA1 bQ-\nok', ['move', '-1,-1', '2,0']],
    ['depth 2: wQ wB1\r\n  wa1   BQ/ \r\n\r\nok\r', ['move', '-1,-1', '2,-1']],
    ['wA1 /wB1\nok', ['move', '-1,-1', '-1,1']],
    ['wA1 wA1\\\nok', ['move', '-1,-1', '-1,0']],
    ['wA2 \\wQ\nok', ['play', 'A', '0,-2']],
    ['pass\nok', PASS],
  ])('reads %j', (response, action) => {
    expect(conversationAfter(STACKED).read(response)).toEqual({ action });
  });

  it.each([
    ['ok', 'expected a move'],
    ['wA1 -bQ-\nok', 'expected a move'],
    ['err No game in progress\nok', 'answered "bestmove" with: err No game in progress'],
    ['bA1 bQ-\nok', 'White is to move; did the engine refuse'],
    ['bA1 bQ-\nok', 'set tournamentOpening=true'],
    ['wA1 bG1-\nok', 'bG1 is not on the board'],
    ['wA1\nok', 'only the first move'],
    ['wA3 \\wQ\nok', 'wA2 is placed first'],
    ['wB1 wQ\nok', 'wB1 is covered'],
  ])('refuses %j', (response, cause) => {
    expect(conversationAfter(STACKED).read(response).unreadable).toContain(cause);
  });
});

describe('hanze', () => {
  const conversation = hanze.converse({});

  it('posts zeros in the hands, and the cells in numerical order', () => {
    const { text } = conversation.prompt(positionOf('wQbB@10,0 bQ@9,1 wA@9,-1', 7));
    expect(text).toBe(
      '{"move_number":7,"hand":[{"Q":0,"B":2,"S":2,"A":2,"G":3},{"Q":0,"B":1,"S":2,"A":3,"G":3}],' +
        '"board":{"9,-1":[[0,"A"]],"9,1":[[1,"Q"]],"10,0":[[0,"Q"],[1,"B"]]}}',
    );
  });

  it.each([
    ['["play","B","0,0"]\n', ['play', 'B', '0,0']],
    ['\ufeff[\r\n  "Move",\r\n  "0, 0",\r\n  "0, -1"\r\n]\r\n', ['move', '0,0', '0,-1']],
    ['["pass",null,null]', PASS],
    ['["pass"]', PASS],
  ])('reads %j', (body, action) => {
    expect(conversation.read(body)).toEqual({ action });
  });

  it.each(['', '<html>', '{"move":"pass"}', '[]'])('refuses %j', (body) => {
    expect(conversation.read(body).unreadable).toContain('expected a JSON array');
  });
});

describe('the built-in bots', () => {
  it('list the same moves as the rules, with a generator and a notation of their own', () => {
    for (const seed of [1, 2, 3]) {
      const onLine = loadBuiltin(hive, 'random', seed, 0);
      const notation = new Notation(START);
      onLine('newgame Base');
      for (const { legal, action } of randomGame(seed, {
        tournamentOpening: true,
        maxPlies: 150,
      })) {
        const listed = onLine('validmoves').split('\n')[0].split(';');
        const actions = listed.map((text) => String(notation.parse(text).action));
        expect(actions.sort().join(' ')).toBe(legal.map(String).sort().join(' '));
        onLine(`play ${notation.play(action)}`);
      }
    }
  });

  it('include one that beats random with either colour', () => {
    const winners = [1, 2, 3, 4].map((seed) => {
      const bots = seed % 2 ? ['search', 'random'] : ['random', 'search'];
      return bots[playLines(hive, bots, { seed }).outcome.findIndex(({ score }) => score > 0)];
    });
    expect(winners).toEqual(new Array(4).fill('search'));
  });
});
