import { sidesOf } from '#test/arena.ts';
import { uciEngine, ugiEngine } from '#test/engines.ts';
import { botFiles, tempFolder } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { CONFINEMENTS, workingSetups } from '#test/processes.ts';
import { resolveConditions, withRefereeBot } from '@ludus/evaluations';
import { packBot } from '@ludus/programs';
import { availableParallelism, loadavg } from 'node:os';
import { afterAll, describe, expect, it } from 'vitest';
import { Arena } from './arena.ts';
import { readSandboxSettings } from './sandbox/settings.ts';

function engineArena(environment) {
  const [packages, doubts] = [new Map(), []];
  const arena = new Arena({
    sandbox: {
      ...readSandboxSettings({ ...process.env, ...environment }),
      buildFolder: tempFolder(),
    },
    readPackage: async (hash) => packages.get(hash),
    onDoubt: (reason) => doubts.push(reason),
  });
  afterAll(() => arena.close());
  async function add(game, bot) {
    const packed = await packBot(game, botFiles(typeof bot === 'string' ? { bot } : bot), {});
    packages.set(packed.hash, packed.bytes);
    return { ...packed.manifest, hash: packed.hash };
  }
  /** With a `referee` it is UGI. The first bot has the first seat. */
  async function play(bots, { referee, opening, takeCores, paces, parameters, ...request } = {}) {
    const plain = bundledGame(referee ? 'ugi' : 'chess');
    const game = referee ? withRefereeBot(plain, await add(plain, referee)) : plain;
    const hashes = (await Promise.all(bots.map((bot) => add(game, bot)))).map(({ hash }) => hash);
    const conditions = resolveConditions(game, request);
    if (opening) conditions.options.opening = opening;
    const range = { conditions, hashes, paces, parameters, seed: [1], first: 0, end: 1 };
    return sidesOf((await arena.play(range, undefined, undefined, takeCores))[0], 0);
  }
  async function check(bot, request = {}) {
    const game = bundledGame('chess');
    return arena.check(resolveConditions(game, request), (await add(game, bot)).hash);
  }
  return { play, check, doubts };
}

const SOUND = uciEngine();
const setups = await workingSetups(CONFINEMENTS);

describe.each(setups)('a UCI engine under $title', (environment) => {
  const { play, doubts } = engineArena(environment);
  const CLOCK = { tc: '0.3' };

  it.each([
    [
      'prints a banner',
      uciEngine('', { atStart: 'print "Best 1.0 by us\\nuciokay? bestmove e2e4\\n\\n"' }),
    ],
    [
      'prints 6 MB of info first',
      uciEngine('print "info depth 1 score cp 7 pv ", "e2e4 " x 100, "\\n" for 1 .. 12000'),
    ],
    ['ends its lines with CRLF', uciEngine('', { atStart: 'binmode STDOUT, ":crlf"' })],
    [
      'writes its answer in pieces',
      uciEngine('print "best"; nap 0.03; print "move $move\\n"; next LINE').replace(
        'while (<',
        'LINE: while (<',
      ),
    ],
    ['is slow to start', uciEngine('', { atStart: 'burn 0.5' })],
  ])('plays on if it %s', async (_, engine) => {
    const { result, mine } = await play([engine, SOUND], { nodes: 1 });
    expect(mine.fault).toBeNull();
    expect(result).toMatchObject({ turns: 8, attributes: { ending: 'repetition' } });
  });

  it.each([
    [
      'floods info for ever',
      'print "info nodes 1\\n" x 100 while 1',
      CLOCK,
      'timeout',
      'lost on time',
    ],
    [
      'writes one endless line',
      'print "x" x 1000 while 1',
      { nodes: 1 },
      'illegal',
      'longer than 1024 KB',
    ],
    ['thinks past its clock', 'burn 0.6', CLOCK, 'timeout', 'lost on time'],
    ['sleeps past its clock', 'nap 1.5', CLOCK, 'timeout', 'lost on time'],
    ['thinks past its time for a move', 'burn 0.6', {}, 'timeout', 'more than its 150 ms'],
    ['never answers, and waits for input', '<STDIN>', { nodes: 1 }, 'timeout', 'waits for input'],
    [
      'answers with an illegal move',
      '$move = "e2e5"',
      CLOCK,
      'illegal',
      '"e2e5" is not legal in rnbqkb1r/',
    ],
    ['answers with no move', '$move = ""', CLOCK, 'illegal', 'expected "bestmove" and a move'],
    ['dies', 'kill SEGV => $$', CLOCK, 'crash', 'segmentation fault'],
  ])('loses if it %s', async (_, misdeed, request, kind, words) => {
    const { mine, theirs } = await play(
      [uciEngine(`if ($turn == 2) { ${misdeed} }`), SOUND],
      request,
    );
    expect(mine).toMatchObject({
      rank: 2,
      fault: { kind, turn: 3, message: expect.stringContaining(words) },
    });
    expect(theirs).toMatchObject({ rank: 1, fault: null });
  });

  it('is not starved by its own processes, so its loss stands', async ({ skip }) => {
    // Beside other work it really is starved. waits.test.ts has the same case on any machine.
    skip(loadavg()[0] > availableParallelism(), 'the machine is busy');
    const crowd = `my @children = map { fork || do { burn 0.1; exit } } 1 .. 11; burn 0.1; wait for @children;
      $move = "a1a1" if $turn == 3`;
    doubts.length = 0;
    const { mine } = await play([uciEngine(crowd), SOUND], { tc: '30', takeCores: async () => {} });
    expect(mine.fault).toMatchObject({ kind: 'illegal' });
    expect(doubts).toEqual([]);
  });
});

describe.each(setups.slice(0, 1))('under $title', (environment) => {
  const { play, check } = engineArena(environment);
  const OPTIONS = [
    'Hash type spin default 1 min 1 max 64',
    'Threads type spin default 1 min 1 max 8',
    'Greed type spin default 0 min 0 max 9',
  ];
  const withSettings = (yaml) => ({ bot: uciEngine('', { options: OPTIONS }), 'bot.yaml': yaml });

  it('sends options, parameters and each its own limit', async () => {
    const engine = withSettings('options:\n  hash: 32\nparameters:\n  greed: [1, 0, 9]\n');
    const { mine, theirs } = await play([engine, engine], {
      tc: '40/60+1',
      paces: [{}, { nodes: 77, cores: 2 }],
      parameters: [{}, { greed: 6.7 }],
    });
    expect(mine.log).toMatch(
      /^setoption name Hash value 32\nsetoption name Greed value 1\nucinewgame\ngo wtime 60000 btime 60000 winc 1000 binc 1000 movestogo 40\ngo wtime 6\d{4} .* movestogo 39\n/,
    );
    expect(theirs.log).toMatch(
      /^setoption name Threads value 2\n.*\nsetoption name Greed value 7\nucinewgame\ngo nodes 77\n/,
    );
  });

  it.each([
    ['options:\n  Hsah: 32\n', 'it has no option "Hsah"'],
    [
      'parameters:\n  Greed: [1, 0, 20]\n',
      'its option "Greed" must be a whole number from 0 to 9, not 20',
    ],
    ['options:\n  Threads: 9\n', 'its option "Threads" must be a whole number from 1 to 8, not 9'],
    ['options:\n  greed: 2\nparameters:\n  Greed: 1\n', 'give it as parameters.Greed'],
    ['nodes: 5\n', 'a bot does not choose its own "nodes"'],
  ])('refuses an engine with the settings %j', async (yaml, message) => {
    await expect(check(withSettings(yaml))).rejects.toThrow(message);
  });

  it.each([
    ['both', '$child = fork; burn 0.2; exit if !$child; wait'],
    ['only one', 'burn 0.2'],
  ])('charges a bot on two cores the time that it takes if it uses %s', async (_, eachMove) => {
    const { mine } = await play([uciEngine(eachMove), SOUND], { nodes: 1, cores: 2 });
    expect(mine.cpuMicros[1]).toBeGreaterThan(180_000);
    expect(mine.cpuMicros[1]).toBeLessThan(280_000);
  });

  it('asks for cores of their own only for bots that think by the wall clock', async () => {
    const asks = async (bot, request) => {
      let asked = false;
      await play([bot, bot], { ...request, takeCores: async () => void (asked = true) });
      return asked;
    };
    expect(await asks(SOUND, { tc: '10' })).toBe(true);
    expect(await asks(SOUND, {})).toBe(true);
    expect(await asks(SOUND, { depth: 1 })).toBe(false);
    expect(await asks({ bot: SOUND, 'bot.yaml': 'clock: cpu' }, { tc: '10' })).toBe(false);
  });

  it.each(['src', 'build'])("builds an engine's Makefile in %s with EXE", async (folder) => {
    const files = {
      [`${folder}/Makefile`]:
        'CC = clang\nall:\n\t$(CC) -DMOVE=\'"e2e4"\' ../src/main.c -o $(EXE)\n\tcp $(EXE) tuner\n',
      README: '',
      'src/main.c': `#include <stdio.h>
        int main(void) { char line[999]; while (fgets(line, 999, stdin)) {
          if (line[0] == 'g') puts("bestmove " MOVE); else if (line[0] == 'i') puts("readyok"); else if (line[3] == 10) puts("uciok");
          fflush(stdout); } }`,
    };
    expect((await play([files, SOUND])).mine.moves[0]).toBe('e2e4');
  });

  describe('a UGI match', () => {
    const [ONES, THREES] = [ugiEngine(), ugiEngine('$move = 3 if $turn < 3')];
    const LISTING = ugiEngine('', { options: ['QueryMoves type check default true'] });

    it('takes whose turn it is, and the result, from the referee alone', async () => {
      const liar = THREES.replace(/'p2win'/, "'p1win'");
      const { replay, mine, theirs } = await play([liar, ONES], {
        referee: ONES,
        options: { movesPerTurn: 4 },
      });
      expect(replay.turns).toEqual([
        ['3', null],
        ['3', null],
        ['1', null],
        [null, '1'],
        ['1', null],
        [null, '1'],
      ]);
      expect([mine.rank, theirs.rank]).toEqual([2, 1]);
    });

    it('never puts a question to a bot', async () => {
      const mute = ONES.replace('elsif (/^query', 'elsif (/^query/) { die } elsif (/^query');
      const { result } = await play([mute, mute], { referee: ONES, opening: 'fen 3' });
      expect(result).toMatchObject({
        turns: 3,
        seats: [{ rank: 1, fault: null }, { fault: null }],
      });
    });

    it.each([
      ['lists its moves', LISTING, 'does not list it'],
      [
        'complains',
        ugiEngine('', { onIllegal: 'print "info string illegal move $_\\n"' }),
        'illegal move 7',
      ],
      ['passes over it', ONES, 'after 1 in a row'],
    ])('finds an illegal move if the referee %s', async (_, referee, words) => {
      const options = { movesPerTurn: 1 };
      const { mine } = await play([ugiEngine('$move = 7'), ONES], { referee, options, nodes: 1 });
      expect(mine).toMatchObject({
        rank: 2,
        fault: { kind: 'illegal', message: expect.stringContaining(words) },
      });
    });

    it.each([
      [
        'dies',
        ugiEngine('', { onIllegal: 'exit 3' }),
        'failed after "position startpos moves 7": exited with status 3',
      ],
      ['may have passed over a move', ONES, 'give --set movesPerTurn=1'],
      ['knows no queries', ONES.replace('/^query', '/^never'), 'did not give one response to each'],
      [
        'answers nonsense',
        ONES.replace("'true' : 'false'", "'yes' : 'no'"),
        'answered "query p1turn" with "yes"',
      ],
    ])('has no result if the referee %s', async (_, referee, words) => {
      await expect(play([ugiEngine('$move = 7'), ONES], { referee })).rejects.toThrow(words);
    });

    it.each([
      [
        'forgets the position at isready',
        ONES.replace('print "readyok', '@moves = (); print "readyok'),
      ],
      [
        'lists its moves and logs "invalid"',
        LISTING.replace('print "readyok', 'print "invalid hash\\n" if @moves; print "readyok'),
      ],
    ])('is played to its end by a referee that %s', async (_, referee) => {
      const { result } = await play([ONES, ONES], { referee });
      expect(result).toMatchObject({ turns: 10, seats: [{ rank: 2, fault: null }, { rank: 1 }] });
    });

    it('has random openings only if the referee lists its moves', async () => {
      const { replay } = await play([ONES, ONES], { referee: LISTING, openings: 3 });
      expect(replay).toMatchObject({ openingTurns: 3, faults: [] });
      await expect(play([ONES, ONES], { referee: ONES, openings: 3 })).rejects.toThrow(
        'lists its moves',
      );
    });
  });
});
