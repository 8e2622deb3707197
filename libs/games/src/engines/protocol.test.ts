import { SECONDS, check, edits, mutate } from '#test/fuzz.ts';
import { bundledGame } from '#test/games.ts';
import { describe, expect, it } from 'vitest';
import { setOptions } from './engine-options.ts';
import { readSearch } from './search-output.ts';

const [[uci], [ugi]] = ['chess', 'ugi'].map((name) => bundledGame(name).protocols);
const VIEW = { start: 'startpos', moves: ['e2e4'] };
const GREETING = `A banner
option name Hash type spin default 16 min 1 max 1024\r
option name Threads type spin default 1 min 1 max 4
option name Skill Level type spin default 20 min 0 max 20
option name Ponder type check default false
option name Clear Hash type button
option name Style type combo default Calm var Calm var Very Wild
option name Net type string default <empty>
uciok`;
const SEARCH = `info depth 8 multipv 1 score cp 31 nodes 9 pv e7e5
info depth 9 score cp 60 lowerbound
info depth 9 multipv 2 score cp -20
info string score cp 999
bestmove e7e5 ponder g1f3\r`;

const promptOf = (protocol, limit) =>
  protocol.converse({ seat: 1, seats: 2, options: {} }).prompt(VIEW, undefined, limit).text;
const setting = (options, parameters = {}, cores = 1, greeting = GREETING) =>
  setOptions(greeting, { options, parameters, cores }, {});

it.each([
  [uci, { moveMs: 100 }, 'go movetime 100'],
  [uci, { moveMs: 60_000, nodes: 500, depth: 3 }, 'go nodes 500 depth 3'],
  [
    uci,
    {
      clocks: [
        { leftMs: 900, incrementMs: 10 },
        { leftMs: 800, incrementMs: 20, movesToGo: 7 },
      ],
    },
    'go wtime 900 btime 800 winc 10 binc 20 movestogo 7',
  ],
  [
    ugi,
    { clocks: [null, { leftMs: 800, incrementMs: 0 }] },
    'go p1time 800 p2time 800 p1inc 0 p2inc 0',
  ],
])('tells an engine its limit: %#', (protocol, limit, go) => {
  expect(promptOf(protocol, limit)).toBe(`position startpos moves e2e4\n${go}\n`);
});

it('takes the last exact score of the best line, or else the last bound', () => {
  expect(readSearch(SEARCH)).toEqual({ action: 'e7e5', assessment: { centipawns: 31, depth: 8 } });
  expect(readSearch('info score mate -2 upperbound\nbestmove a').assessment).toEqual({ mate: -2 });
  expect(readSearch('bestmove')).toHaveProperty('unreadable');
});

it("sends options in the engine's own spelling, with its threads first", () => {
  const options = {
    hash: '64',
    ponder: 'TRUE',
    'clear hash': 'true',
    style: 'very wild',
    Net: 'a b.nn',
  };
  expect(setting(options, { skill_level: 4.6 }, 2)).toEqual({
    problem: undefined,
    commands: [
      'Threads value 2',
      'Hash value 64',
      'Ponder value true',
      'Clear Hash',
      'Style value Very Wild',
      'Net value a b.nn',
      'Skill Level value 5',
    ].map((rest) => `setoption name ${rest}`),
  });
});

it('gives an engine no more threads than it has cores', () => {
  const one = ['setoption name Threads value 1'];
  expect(setting({ Threads: '4' }).commands).toEqual(one);
  expect(setting({}, {}, 1, GREETING.replace('default 1 ', 'default 4 ')).commands).toEqual(one);
});

it.each([
  [{ Hsah: '1' }, 'it has no option "Hsah" (it has: Hash, Threads, Skill Level,'],
  [{ Hash: '2048' }, 'its option "Hash" must be a whole number from 1 to 1024, not 2048'],
  [{ Hash: '1.5' }, 'must be a whole number'],
  [{ Ponder: 'yes' }, 'must be one of true, false'],
])('says that an engine would ignore %j', (options, problem) => {
  expect(setting(options).problem).toContain(problem);
});

it('asks for Chess960 only in that variant, and only of an engine that has it', () => {
  const setup = { options: {}, parameters: {}, cores: 1 };
  expect(uci.engine.whyUnfit(GREETING, setup, { variant: 'standard' })).toBeUndefined();
  expect(uci.engine.whyUnfit(GREETING, setup, { variant: 'chess960' })).toContain('UCI_Chess960');
});

describe('mangled output', { timeout: 180_000 + 1000 * SECONDS }, () => {
  it('is no move, or one word with a score that survives JSON', () => {
    check(3000, edits, (changes) => {
      const { action, assessment = {}, unreadable } = readSearch(mutate(SEARCH, changes));
      expect(unreadable ?? action).toMatch(unreadable ? /^expected "bestmove"/ : /^[!-~]+$/);
      expect(JSON.parse(JSON.stringify(assessment))).toEqual(assessment);
      expect(Object.values(assessment).every(Number.isSafeInteger)).toBe(true);
    });
  });

  it('leads to a command of one line for each option, or to a problem', () => {
    check(3000, edits, (changes) => {
      const options = { Hash: '64', Style: 'calm' };
      const { commands, problem } = setting(options, {}, 1, mutate(GREETING, changes));
      if (problem === undefined)
        expect(commands.slice(-2).join()).toMatch(/value 64,.*value calm$/i);
      for (const command of commands) expect(command).toMatch(/^setoption name .+$/);
    });
  });
});
