import { IDLER, pack, playAlone } from '#test/arena.ts';
import { botFiles, tempFolder } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { readQuotas } from '@ludus/contracts';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { readBotFiles } from './files.ts';
import { packBot, unpackBot } from './package.ts';

const ENGINE = 'function get_board() {} function get_my_x() {} function get_opponent_x() {}';
const ONE = 'module.exports = () => 1;';
const filesOf = async (bot, settings) => (await pack(bot, settings)).manifest.files;

describe('which files play', () => {
  it.each([
    [
      'mybot.js in a fork of the framework',
      { 'mybot.js': IDLER, 'old.js': IDLER, 'assets/js/board.js': '' },
      ['mybot.js'],
    ],
    [
      'the only script',
      { 'README.md': '', '._Clever.JS': '\0', 'Clever.JS': IDLER },
      ['Clever.JS'],
    ],
    [
      'what mybot.js cannot do without, and no other script',
      {
        'mybot.js': 'function make_move() { return aid(); }',
        'z.js': 'var aid;',
        'y.js': 'var y;',
      },
      ['z.js', 'mybot.js'],
    ],
    [
      'mybot.js without what mocks its API or the language',
      {
        'mybot.js': 'function make_move() { return WIDTH + get_my_x() + Math.PI; }',
        'test.js': 'var WIDTH = 3;',
        'local.js': 'function get_my_x() {}',
        'shim.js': 'var Math = {};',
      },
      ['mybot.js'],
    ],
    ['another bot without such a mock', { 'a.js': IDLER, 'stubs.js': 'WIDTH = 3;' }, ['a.js']],
    [
      'the helpers of mybot.js in the order in which they can load, with those that extend them',
      {
        'mybot.js': 'function make_move() { return AI.pick([WEIGHTS, CONFIG].last()); }',
        'a.js': 'var WEIGHTS = [CONFIG.greed];',
        'b.js': 'var CONFIG = { greed: 1 };',
        'c.js': 'AI.pick = function () {};',
        'd.js': 'var AI = {};',
        'e.js': 'Array.prototype.last = function () {};',
        'f.js': 'AI.unused = 1;',
        'g.js': 'CONFIG.greed = 0;',
      },
      ['b.js', 'a.js', 'd.js', 'c.js', 'e.js', 'mybot.js'],
    ],
    [
      'helpers that only look as if they were for another host, or cannot be done without',
      {
        'a.js': 'function make_move() { return Aid.moves.pick(); }',
        'b.js': '[1].map((it, test) => it + test);',
        'c.js': '(function (root) { root.Aid = {}; })(window);',
        'd.js': 'if (typeof window === "undefined") module.exports = {};',
        'e.js': '(function (root) { Array.prototype.pick = 1; })(document);',
      },
      ['a.js', 'b.js', 'c.js', 'd.js', 'e.js'],
    ],
    [
      'no build script, and no copy of the game',
      {
        'a.js': IDLER,
        'gruntfile.js': 'module.exports = function () {};',
        'sim.js': ENGINE,
        'notes.js': '// function make_move() {}',
      },
      ['a.js', 'notes.js'],
    ],
    [
      'scripts that share a counter, a namespace and the name of an inner function',
      {
        'a.js': `var i = 0; var Bot = Bot || {}; var seen = {}; ${IDLER} (() => { function f() {} })`,
        'b.js': 'var i = 0; var Bot = Bot || {}; var seen = {}; function f() {}',
      },
      ['a.js', 'b.js'],
    ],
    [
      'a process that has a make_move of its own',
      { 'a.py': 'def make_move():\n  input()' },
      ['a.py'],
    ],
    ['a module in a .js file', { 'a.js': `export ${IDLER}` }, ['a.js']],
    ['several scripts, by name', { 'b.js': IDLER, 'a.js': '' }, ['a.js', 'b.js']],
    [
      'a module, which imports the rest',
      { 'main.ts': `import './aid'; ${IDLER}`, 'aid.ts': '' },
      ['main.ts'],
    ],
  ])('%s', async (_name, bot, expected) => {
    expect(await filesOf(bot)).toEqual(expected);
  });

  it.each([
    ['a list', 'files:\n  - z (old).js\n  - lib/a.js\n'],
    ['CRLF and a BOM', '\ufefffiles:\r\n  - z (old).js\r\n\r\n  - lib/a.js\r\n'],
    ['UTF-16', Buffer.from('\ufefffiles: [z (old).js, lib/a.js]', 'utf16le')],
    [
      'other letter case and backslashes',
      'Files: Z (old).js, .\\lib\\a.js\nLanguage: JavaScript\nrunner:\n',
    ],
  ])('those of a bot.yaml with %s', async (_name, yaml) => {
    expect(await filesOf({ 'bot.yaml': yaml, 'z (old).js': IDLER, 'lib/a.js': '' })).toEqual([
      'z (old).js',
      'lib/a.js',
    ]);
  });

  it('those of an override, before bot.yaml', async () => {
    expect(
      await filesOf({ 'bot.yaml': 'files: a.js', 'a.js': IDLER, 'b.js': IDLER }, { files: 'b.js' }),
    ).toEqual(['b.js']);
  });
});

describe('a module is known by its syntax', () => {
  it.each([
    ['on one line', { 'a.js': 'const n = 1; export const make_move = () => n;' }],
    ['minified', { 'a.js': 'var t=()=>1;export{t as make_move};' }],
    [
      'with an indented import',
      {
        'a.js': ' import n from "./b.js"; function make_move() { return n; }',
        'b.js': ' export default 1',
      },
    ],
    [
      'as CommonJS',
      {
        'a.js': 'const n = require("./b"); exports.make_move = () => n;',
        'b.js': 'module.exports = 1',
      },
    ],
    [
      'as CommonJS that exports under a string',
      { 'a.js': "module.exports['make_move'] = require('./b');", 'b.js': ONE },
    ],
    [
      'as CommonJS with a quoted key',
      { 'a.js': "module.exports = { 'make_move': require('./b') };", 'b.js': ONE },
    ],
    [
      'and a script by the lack of it',
      {
        'a.js': 'var n = 1, s = `\nexport default`;',
        'b.js': '/*\nimport a\n*/ var make_move = () => n;',
      },
    ],
  ])('%s', async (_name, bot) => {
    const [{ moves, fault }] = await playAlone(bot);
    expect([moves[0], fault]).toEqual([1, null]);
  });
});

describe('a folder of function bodies', () => {
  const packBodies = (files) => packBot(bundledGame('criss-cross'), botFiles(files), {});

  it('has its helpers run before the body', async () => {
    const { manifest } = await packBodies({
      'bot.js': 'return bid;',
      'util.js': 'var bid = null;',
    });
    expect(manifest.files).toEqual(['util.js', 'bot.js']);
  });

  it('is refused with a body for each side', async () => {
    const files = { 'humans.js': 'return null;', 'ogres.js': 'if (this.gold) { return null; }' };
    await expect(packBodies(files)).rejects.toThrow(
      'a whole bot in each of "humans.js", "ogres.js"',
    );
  });
});

describe('a bot that cannot be used', () => {
  it.each([
    [
      { 'a.js': 'var a;\r\n', 'b.js': '\nfunction make_move( {\n  return 1;\n}' },
      /syntax error in b\.js:3/,
    ],
    [{ 'bot.ts': 'const a: = 1;' }, /error in bot\.ts:1/],
    [{ 'bot.ts': 'import fs from "node:fs"; fs.x' }, /cannot import "node:fs"/],
    [{ 'bot.ts': 'import "../../package.json"' }, /not among the bot's files/],
    [{ 'a.js': IDLER, 'b.js': IDLER }, /make_move is defined in each of "a.js", "b.js"/],
    [
      { 'a.js': IDLER, 'pick.js': 'function pick() {}', 'pick2.js': 'var pick = function () {};' },
      /pick is defined in both "pick.js" and "pick2.js": list "files"/,
    ],
    [
      {
        'mybot.js': 'function make_move() { return Search.best; }',
        'old.js': 'var Search = { best: PASS };',
        'search.js': 'var Search = { best: TAKE };',
      },
      /Search is defined in both "old.js" and "search.js"/,
    ],
    [{ 'bot.py': 'def make_move():\n  return TAKE' }, /"bot.py" defines make_move.*json protocol/],
    [{ 'mybot.js': IDLER, 'better.js': IDLER }, /in each of "better.js", "mybot.js"/],
    [
      { 'gruntfile.js': 'module.exports = 1;', 'src/game.js': 'exports.make_move = () => PASS;' },
      /no script at the top .* To play "src\/game.js", list "files"/,
    ],
    [{ 'a.js': 'const n = 0; export const make_move = ( => n;' }, /a\.js:1: Unexpected "=>"/],
    [{ 'bot.rb': '' }, /found no JavaScript or TypeScript file.*json protocol.*"run"/],
    [
      { README: '', 'src/a.js': 'function move() {}' },
      /none of its scripts defines make_move.*"src\/a.js"/,
    ],
    [{ 'bot.yaml': 'files: [gone.js]', 'a.js': IDLER }, /lists gone\.js/],
    [{ 'bot.yaml': 'colour: red', 'a.js': IDLER }, /"colour" is not a setting/],
    [{ 'bot.yaml': 'files: [', 'a.js': IDLER }, /^bot\.yaml: [^\n]+$/],
    [{ 'bot.yaml': 'protocol: uhp', 'a.js': IDLER }, /no protocol "uhp"/],
    [{ '../up.js': IDLER }, /not the path of a file inside/],
  ])('%j is refused', async (bot, message) => {
    await expect(pack(bot)).rejects.toMatchObject({
      code: 'invalid',
      message: expect.stringMatching(message),
    });
  });
});

describe('a version', () => {
  it('has one hash whatever the order of its files and the litter among them', async () => {
    const { hash } = await pack({ 'a.js': IDLER, 'notes.txt': 'x' });
    expect(
      (
        await pack({
          '.git/HEAD': '',
          'notes.txt': 'x',
          '__MACOSX/._a.js': '',
          '.DS_Store': '',
          'a.js': IDLER,
        })
      ).hash,
    ).toBe(hash);
    expect((await pack({ 'a.js': IDLER, 'notes.txt': 'y' })).hash).not.toBe(hash);
  });

  it('gives back the very bytes', async () => {
    const image = Buffer.from([0, 255, 13, 10]);
    const { files } = unpackBot((await pack({ 'a.js': IDLER, 'logo.png': image })).bytes);
    expect(Buffer.from(files[1].bytes)).toEqual(image);
  });
});

describe('reading a folder', () => {
  it('refuses a link that leads out of it', () => {
    const folder = tempFolder({ 'bot/a.js': IDLER, secret: 'x' });
    symlinkSync(path.join(folder, 'secret'), path.join(folder, 'bot', 'b.js'));
    expect(() => readBotFiles(path.join(folder, 'bot'), readQuotas({}))).toThrow('leads out');
  });

  it.each([
    ['LUDUS_MAX_BOT_FILES', '2'],
    ['LUDUS_MAX_BOT_MB', '1'],
  ])('names %s when it is exceeded', (setting, value) => {
    const folder = tempFolder({ 'a.js': IDLER, 'b.txt': '', 'c.bin': Buffer.alloc(2 ** 20) });
    expect(() => readBotFiles(folder, readQuotas({ [setting]: value }))).toThrow(setting);
  });
});
