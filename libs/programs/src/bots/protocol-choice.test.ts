import { IDLER } from '#test/arena.ts';
import { botFiles } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { jsonProtocol } from '@ludus/match';
import { expect, it } from 'vitest';
import { detectManifest } from './manifest.ts';

const ACT = 'export function act(turn) { return turn.legal[0]; }';
const PLAIN_ACT = 'function act(turn) { return turn.legal[0]; }';
const READER = "process.stdin.on('data', () => console.log(1));";
const FLASK = 'from flask import Flask\napp = Flask(__name__)';
const C = 'int main() {}';

const gameOf = (name) =>
  bundledGame(name) ?? { ...bundledGame('connect4'), protocols: [jsonProtocol] };
const manifestOf = (game, files, settings = {}) =>
  detectManifest(gameOf(game), botFiles(files), settings);

it.each([
  ['fruitbots', { 'a.js': IDLER }, {}, 'fruitbots isolate'],
  ['fruitbots', { 'a.js': `${ACT}\n${IDLER}`, 'main.py': '' }, {}, 'fruitbots isolate'],
  ['fruitbots', { 'a.txt': IDLER, 'main.py': '' }, { files: 'a.txt' }, 'fruitbots isolate'],
  ['fruitbots', { 'a.js': `// It was make_move once.\n${PLAIN_ACT}` }, {}, 'json isolate'],
  ['fruitbots', { 'a.py': '' }, {}, 'json process'],
  ['fruitbots', { 'a.c': C, 'viewer/draw.js': '' }, {}, 'json process'],
  ['fruitbots', { 'a.py': '', 'old.js': IDLER }, { files: 'a.py' }, 'json process'],
  ['fruitbots', { 'a.py': '', 'old.js': IDLER }, { language: 'python' }, 'json process'],
  ['fruitbots', { 'a.rb': '' }, { run: 'ruby a.rb' }, 'json process'],
  ['fruitbots', { 'a.js': READER }, { runner: 'docker' }, 'json docker'],
  ['fruitbots', { 'a.js': READER }, { protocol: 'json' }, 'json process'],
  ['filler', { 'a.js': READER }, {}, 'filler process'],
  ['filler', { 'a.js': `${ACT}\n${READER}` }, {}, 'filler process'],
  ['filler', { 'a.js': ACT }, {}, 'json isolate'],
  [
    'filler',
    { 'a.ts': `const half = all[0]! / 2;\n@sealed class A {}\n${ACT}` },
    {},
    'json isolate',
  ],
  ['filler', { 'a.js': 'var n=0,act=()=>"/*stdin"' }, {}, 'json isolate'],
  ['filler', { 'a.js': `${ACT} // It read stdin once.` }, {}, 'json isolate'],
  ['filler', { 'a.js': `${PLAIN_ACT} require('node:readline')` }, {}, 'filler process'],
  [
    'filler',
    { 'bot.ts': 'const act = () => 1;\nexport { act };', 'train.py': '' },
    {},
    'json isolate',
  ],
  ['filler', { 'a.js': 'module.exports = { act: () => 1 };' }, {}, 'json isolate'],
  ['filler', { 'a.js': ACT }, { runner: 'isolate' }, 'json isolate'],
  [
    'filler',
    { 'a.js': `${PLAIN_ACT}\nfunction onLine() {}` },
    { runner: 'isolate' },
    'filler isolate',
  ],
  ['filler', { 'a.c': C }, { protocol: 'json' }, 'json process'],
  ['hive', { 'a.py': 'input()' }, {}, 'uhp process'],
  ['hive', { 'app.py': `${FLASK}\nimport ai`, 'ai.py': '' }, {}, 'hanze process'],
  ['hive', { 'main.py': 'import web', 'web.py': FLASK }, {}, 'hanze process'],
  ['hive', { 'main.py': 'input()', 'web.py': FLASK }, {}, 'uhp process'],
  ['connect4', { 'app.py': FLASK }, {}, 'json-http process'],
  ['connect4', { 'app.py': `${FLASK}\ninput()` }, {}, 'connect4 process'],
  ['connect4', { 'app.py': `${FLASK}\n# It read stdin once.` }, {}, 'json-http process'],
  ['connect4', { 'app.py': `${FLASK}\nfor line in open(0): pass` }, {}, 'connect4 process'],
  ['poker', { 'app.py': `${FLASK}\nread = input` }, {}, 'poker process'],
  ['filler', { 'app.py': `${FLASK}\nimport fileinput` }, {}, 'filler process'],
  ['filler', { 'app.py': `${FLASK}\nimport tools`, 'tools.py': 'input()' }, {}, 'filler process'],
  ['filler', { 'app.py': '# app = Flask(__name__)' }, {}, 'filler process'],
  ['fruitbots', { 'app.py': `${FLASK}\nos.read(0, 9)` }, {}, 'json process'],
  ['hive', { 'a.c': C }, { protocol: 'hanze' }, 'hanze process'],
  ["a user's own", { 'a.js': PLAIN_ACT }, {}, 'json isolate'],
  ["a user's own", { 'a.js': 'function atc() {}' }, {}, 'json isolate'],
  ["a user's own", { 'a.py': '' }, {}, 'json process'],
])('in %s, %j with %j is a %s', (game, files, settings, expected) => {
  const { protocol, runner } = manifestOf(game, files, settings);
  expect(`${protocol} ${runner}`).toBe(expected);
});

it('takes only an exported act where a bot may be the body of a function', () => {
  const [original] = bundledGame('fruitbots').protocols;
  const transport = { ...original.transport, bodyParameters: [] };
  const game = {
    ...bundledGame('fruitbots'),
    protocols: [{ ...original, transport }, jsonProtocol],
  };
  const protocolOf = (source) => detectManifest(game, botFiles({ 'a.js': source }), {}).protocol;
  expect([`${PLAIN_ACT}\nreturn act();`, ACT].map(protocolOf)).toEqual(['fruitbots', 'json']);
});

it('keeps an isolate from HTTP', () => {
  expect(() =>
    manifestOf('hive', { 'a.js': ACT }, { protocol: 'hanze', runner: 'isolate' }),
  ).toThrow('cannot speak the hanze protocol');
});
