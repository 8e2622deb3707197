// Engines through the command: against fastchess's figures, on a busy machine, and on a cluster.

import { execFileSync, spawn } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, it } from 'vitest';
import { hasPostgres, hasRedis } from './backends.ts';
import { ludus, ludusJson, startCoordinator } from './command.ts';
import { uciEngine, ugiEngine } from './engines.ts';
import { tempFolder, writeFiles } from './files.ts';
import { EXAMPLE } from './own-games.ts';
import { sandboxWorks } from './processes.ts';
import { sumsBot, sumsGame } from './referees.ts';

const [STOCKFISH, FAIRY, PGN_EXTRACT] = ['stockfish', 'fairy-stockfish', 'pgn-extract'].map(
  (name) => `/usr/games/${name}`,
);
const hasEngines = [STOCKFISH, FAIRY, PGN_EXTRACT].every(existsSync);
if (!hasEngines && process.env.CI) throw new Error("CI must have Debian's chess programs");

const BOOK = [
  '1. e4 c5 2. Nf3 d6',
  '1. d4 Nf6 2. c4 e6',
  '1. c4 e5 2. g3 Nc6',
  '1. e4 e6 2. d4 d5',
  '1. Nf3 d5 2. b3 Bg4',
  '1. e4 e5 2. f4 exf4',
]
  .map((moves) => `[Event "?"]\n\n${moves} *\n\n`)
  .join('');
const SEARCHERS = 'a=builtin:search b=builtin:search --nodes 50 --set maxMoves=5';

describe.runIf(await sandboxWorks({ LUDUS_SANDBOX: 'bubblewrap' }))('engines', () => {
  // What fastchess 1.8 played with this book and these limits. The hash is of its games, as pgn-extract writes them.
  it.runIf(hasEngines)(
    'play the games that they play under fastchess',
    async ({ expect, skip }) => {
      const greeting = (engine) => execFileSync(engine, { input: 'uci\nquit\n', encoding: 'utf8' });
      skip(
        !/Stockfish 15\.1$/m.test(greeting(STOCKFISH)) || !/Stockfish 11\.1 /.test(greeting(FAIRY)),
        'other versions',
      );
      const cwd = tempFolder({ 'book.pgn': BOOK });
      const { stdout } = await ludus(
        `compare chess ${STOCKFISH} ${FAIRY} --nodes 500 --book book.pgn --book-order file --elo0 0 --elo1 100 --set resignScore=600 --json`,
        { cwd },
      );
      expect(JSON.parse(stdout)).toMatchObject({
        counts: [0, 0, 2, 0, 4],
        llr: expect.closeTo(1.54, 2),
      });

      const input = (await ludus('matches --pgn', { cwd })).stdout;
      const flags = ['-s', '-Wuci', '--notags', '-w9999'];
      const games = execFileSync(PGN_EXTRACT, flags, { input, encoding: 'utf8' }).match(/^.+/gm);
      expect(games).toHaveLength(12);
      expect(createHash('sha256').update(games.sort().join('\n')).digest('hex')).toMatch(
        /^31ec460a733b8f6a/,
      );

      writeFiles(cwd, { 'games.pgn': input });
      expect((await ludus('rate games.pgn', { cwd })).stdout).toMatch(/1 +stockfish/);
    },
  );

  describe('on a core that another program takes', { timeout: 400_000 }, () => {
    const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1];
    const under = ['taskset', '-c', core];
    const thinker = uciEngine('burn 0.15');
    const watcher = {
      bot: sumsBot(1, '$end = (times)[0] + 0.2; 1 while (times)[0] < $end'),
      'bot.yaml': 'clock: wall',
    };

    beforeAll(() => {
      const hog = spawn('taskset', ['-c', core, 'perl', '-e', 'alarm 400; 1 while 1']);
      return () => hog.kill();
    });

    it.concurrent.for([
      ['a run', 'run chess a=./engine b=./engine --tc 9 --set maxMoves=2 --matches 2'],
      [
        'a ladder',
        'ladder create club chess a=./engine b=./engine --tc 9 --set maxMoves=2',
        'ladder play club',
      ],
      ['a run under a referee that starts them', 'run ./sums a=./watcher b=./watcher --matches 2'],
    ])('stop %s, and lose no game for it', async ([, ...commands], { expect }) => {
      const cwd = tempFolder({ engine: thinker });
      writeFiles(path.join(cwd, 'sums'), sumsGame('command'));
      writeFiles(path.join(cwd, 'watcher'), watcher);
      let ended;
      for (const command of commands) ended = await ludus(command, { cwd, under });
      expect(ended).toMatchObject({
        status: 4,
        stderr: expect.stringMatching(/too busy .* waited for a core for \d+% /),
      });
      expect((await ludusJson('matches', { cwd })).matches).toEqual([]);
    });
  });

  describe.concurrent('by the command', () => {
    it('are tuned by setoption', async ({ expect }) => {
      const cwd = tempFolder({
        'engine/bot': uciEngine('$move = "a1a1" if $option{Greed} < 10', {
          options: ['Greed type spin default 9 min 0 max 20'],
        }),
        'engine/bot.yaml': 'parameters:\n  Greed: { value: 9, min: 0, max: 20, integer: true }',
      });
      const tune = 'tune chess ./engine --nodes 1 --matches 64 --max-matches 8';
      const { stdout } = await ludus(tune, { cwd });
      expect(stdout).toMatch(/Greed: \{ value: 1\d, .* # was 9/);
    });

    it.for([
      ['a damaged book', 'chess --book bad.pgn', /bad\.pgn.*line 7.*Ke3/],
      ['a book in another game', 'connect4 --book book.pgn', /--book is for chess and ugi/],
      ['openings that a protocol cannot announce', 'fruitbots --openings 2', /json/],
      ['nodes for bots that are no engines', 'connect4 --nodes 9', /are for engines/],
      ['ugi without a referee', 'ugi ./heap ./heap', /--referee BOT/],
    ])('refuse %s', async ([, words, reason], { expect }) => {
      const bad = '[Event "?"]\n\n1. e4 *\n\n[Event "?"]\n\n1. d4 d5 2. Ke3 *\n';
      const cwd = tempFolder({ 'book.pgn': BOOK, 'bad.pgn': bad, heap: ugiEngine() });
      const stderr = expect.stringMatching(reason);
      expect(await ludus(`run ${words}`, { cwd })).toMatchObject({ status: 2, stderr });
    });

    it('give a judged bot no pace of its own', async ({ expect }) => {
      const { status, stderr } = await ludus(
        'judge chess a=./engine --against builtin:random --bot a.nodes=9000',
        { cwd: tempFolder({ engine: uciEngine() }) },
      );
      expect([status, stderr]).toEqual([2, expect.stringContaining('neither judged')]);
    });

    it("have openings and a bank of time in a user's own game", async ({ expect }) => {
      const cwd = tempFolder({
        'bot.yaml': 'runner: isolate\nprotocol: json',
        'bot.js':
          'export const act = ({ view, clock }) => (console.log(view.played, clock.leftMs), "rock");',
      });
      await ludusJson(`run ${EXAMPLE} a=. b=. --openings 2 --tc 3+0.5 --matches 20`, { cwd });
      const { matches } = await ludusJson('matches', { cwd });
      const { stdout } = await ludus(`replay ${matches[0].id} --log`, { cwd });
      expect(stdout).toMatch(/\b2 3000\n/);
      expect(new Set(matches.map(({ seats }) => seats[0].score)).size).toBeGreaterThan(1);
    });

    it('reject no version for a loss at odds', async ({ expect }) => {
      const cwd = tempFolder();
      const weakAtDepth1 = uciEngine('$move = "a1a1" if /depth 1/');
      for (const version of [1, 2, 3]) {
        writeFiles(cwd, { mine: `${weakAtDepth1}# ${version}` });
        await ludusJson('bots add chess ./mine', { cwd });
      }
      const odds = 'compare chess new=mine@2 old=mine@1 --depth 2 --bot new.depth=1 --elo1 200';
      expect(await ludus(odds, { cwd })).toMatchObject({ status: 1 });
      const { stdout } = await ludus('compare chess mine@3 --depth 2 --max-matches 2 --json', {
        cwd,
      });
      expect(JSON.parse(stdout).baseline).toBe('mine@2');
    });

    it('resume a run only once its deleted referee is back', async ({ expect }) => {
      const cwd = tempFolder({ heap: ugiEngine(), ref: `${ugiEngine()}#` });
      const run =
        'run ugi a=./heap b=./heap --referee ./ref --nodes 1 --matches 9000 --max-time 2s';
      const { evaluation } = JSON.parse((await ludus(`${run} --json`, { cwd })).stdout);
      await ludusJson('bots delete ugi ref', { cwd });
      const resume = () => ludus(`evaluations resume ${evaluation} --max-time 1s`, { cwd });
      expect((await resume()).stderr).toContain('its referee was deleted');
      await ludusJson('bots add ugi ./ref', { cwd });
      expect(await resume()).toMatchObject({ status: 0 });
    });

    it('keep the referee of a ladder', async ({ expect }) => {
      const cwd = tempFolder({ heap: ugiEngine() });
      await ludusJson('ladder create heaps ugi --referee ./heap --nodes 1', { cwd });
      const { status, stderr } = await ludus('bots delete ugi heap', { cwd });
      expect([status, stderr]).toEqual([2, expect.stringContaining('is the referee of')]);
    });

    it.runIf(hasRedis && hasPostgres)(
      'play the same games from a book on a cluster',
      async ({ expect, onTestFinished }) => {
        const { env, addWorker } = await startCoordinator({ onTestFinished });
        await addWorker();

        const cwd = tempFolder({ 'book.pgn': BOOK });
        const run = `run chess ${SEARCHERS} --book book.pgn --matches 100 --seed 1`;
        const { digest } = await ludusJson(run, { cwd });
        expect(await ludusJson(run, { cwd, env })).toMatchObject({ digest, matches: 12 });
        const { stdout } = await ludus('matches --pgn', { cwd, env });
        expect(new Set(stdout.match(/^1\. \S+ \{book\} \S+ \{book\} 2\. \S+/gm)).size).toBe(6);
        const { matches } = await ludusJson('matches', { cwd, env });
        const verified = await ludus(`replay ${matches[0].id} --verify`, { cwd, env });
        expect(verified).toMatchObject({ status: 0 });
      },
    );
  });
});
