import { IDLER, pack, playAlone } from '#test/arena.ts';
import { describe, expect, it } from 'vitest';

const ENGINE =
  'var Board; function get_board() {} function get_my_x() {} function get_opponent_x() {}';
const BOT = 'function make_move() { return choose(); }';
const AID = 'function choose() { return EAST; }';

const tags = (...scripts) =>
  ['assets/js/board.js', ...scripts, 'assets/js/simplebot.js', 'assets/js/jquery.min.js']
    .map((script) => (script.startsWith('<') ? script : `<script src="${script}"></script>`))
    .join('\n');

/** A fork of the framework, with its sample bot still there. */
const fork = (scripts, files) => ({
  'game.html': tags(...scripts),
  'assets/js/board.js': ENGINE,
  'assets/js/simplebot.js': 'var SimpleBot = { makeMove: () => PASS }; function node() {}',
  'mybot.js': IDLER,
  ...files,
});

describe("a fork's page", () => {
  it.each([
    ['a bot of another name', fork(['walker.js'], { 'walker.js': BOT + AID }), ['walker.js']],
    [
      'helpers in subfolders, whatever they are called',
      fork(['b.js', 'lib/grid.js', 'assets/js/heap.js'], {
        'b.js': BOT,
        'lib/grid.js': AID,
        'assets/js/heap.js': 'Array.prototype.top = 1;',
      }),
      ['b.js', 'lib/grid.js', 'assets/js/heap.js'],
    ],
    [
      'addresses as a browser reads them',
      fork(
        [
          '<!-- <script src="mybot.js"></script> -->',
          '<script type="text/plain" src="mybot.js"></script>',
          '<SCRIPT defer SRC=./My%20Bot.js?v=2></SCRIPT>',
          'aid.js',
          'gone.js',
          'https://code.example/jquery-3.js',
        ],
        { 'my bot.js': BOT, 'aid.js': AID },
      ),
      ['aid.js', 'my bot.js'],
    ],
    [
      'no script that draws the page',
      fork(['b.js', 'hud.js', '<script>GamePlay.init()</script>'], {
        'b.js': BOT + AID,
        'hud.js': '$(function () {});',
      }),
      ['b.js'],
    ],
    [
      "the framework's opponent, to a bot that calls on it",
      fork(['b.js'], { 'b.js': 'function make_move() { return SimpleBot.makeMove(); }' }),
      ['b.js', 'assets/js/simplebot.js'],
    ],
    [
      'mybot.js, beside bots that it does not load',
      fork(['mybot.js'], { 'mybot.js': BOT + AID, 'first.js': BOT + AID }),
      ['mybot.js'],
    ],
    [
      'under another name, in a subfolder',
      {
        'run/index.html': '<script src="board.js"></script><script src="../src/b.js"></script>',
        'run/board.js': ENGINE,
        'src/b.js': BOT + AID,
      },
      ['src/b.js'],
    ],
  ])('gives %s', async (_name, files, expected) => {
    expect((await pack(files)).manifest.files).toEqual(expected);
  });

  it('keeps one script\'s "use strict" from the next', async () => {
    const [{ moves, fault }] = await playAlone(
      fork(['lib/aid.js', 'b.js'], {
        'lib/aid.js': `"use strict"; ${AID}`,
        'b.js': `n = 1; ${BOT}`,
      }),
    );
    expect([moves[0], fault]).toEqual([1, null]);
  });

  it.each([
    [fork(['a.js', 'mybot.js'], { 'a.js': BOT }), /loads several bots, "a.js", "mybot.js"/],
    [fork(['bot.min.js']), /loads "bot.min.js", which the bot does not have.*in "mybot.js"/],
    [fork(['https://code.example/lodash.js', 'mybot.js']), /loads "https:.*lodash.js"/],
    [fork([`<script>${BOT}</script>`]), /make_move in the page itself/],
    [fork([`<script>${AID}</script>`, 'b.js'], { 'b.js': BOT }), /sets choose in the page itself/],
    [fork(['mybot.js'], { 'real.js': BOT + AID }), /in each of "mybot.js", "real.js"/],
    [fork(['lib/aid.js', 'b.js'], { 'b.js': BOT }), /"lib\/aid.js".*nothing defines choose/],
    [fork([]), /loads no script that defines make_move/],
  ])('has the bot refused until "files" says which plays: %#', async (files, message) => {
    await expect(pack(files)).rejects.toThrow(message);
    expect((await pack(files, { files: 'mybot.js' })).manifest.files).toEqual(['mybot.js']);
  });
});

describe('a fork whose game has been changed', () => {
  const changed = (calls, bot) =>
    fork(['lib/map.js', 'rival.js', 'b.js'], {
      'assets/js/board.js': `${ENGINE}\nfunction step() {\n  new_game();\n  ${calls}\n}`,
      'lib/map.js': `var Atlas = { refresh() {} }; function survey() {} ${AID}`,
      'rival.js': 'function rival_start() { depth = 1; }',
      'b.js': bot,
    });

  it.each([{}, { files: 'lib/map.js,b.js' }])(
    "is refused if the game runs the bot's helpers for it, with %j",
    async (settings) => {
      await expect(pack(changed('Atlas.refresh();\nsurvey();', BOT), settings)).rejects.toThrow(
        'assets/js/board.js calls "Atlas.refresh", "survey" for the bot',
      );
    },
  );

  it.each([
    ['the bot makes the call too', 'Atlas.refresh();', `function new_game() { Atlas.refresh(); }`],
    [
      'the call is for an opponent',
      'rival_start();\nvar move = survey();',
      'function f() { var a, depth; }',
    ],
  ])('plays if %s', async (_name, calls, more) => {
    expect((await pack(changed(calls, BOT + more))).manifest.files).toContain('b.js');
  });
});
