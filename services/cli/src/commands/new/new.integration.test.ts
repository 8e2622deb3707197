import { botFiles, tempFolder } from '#test/files.ts';
import { RULED_GAMES, bundledGame, conditionsFor } from '#test/games.ts';
import { packBot } from '@ludus/programs';
import { Arena, Sandboxes, readSandboxSettings } from '@ludus/runners';
import { Command } from 'commander';
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { addNew } from './index.ts';
import { starterIn } from './starters.ts';

const SHORT = {
  chess: { maxMoves: 10 },
  hive: { maxPlies: 20 },
  poker: { hands: 5 },
  'poker-table': { hands: 5 },
};

const sandbox = readSandboxSettings({ ...process.env, LUDUS_SANDBOX: 'bubblewrap' });
const [{ languages }] = await new Sandboxes(sandbox).report();
const works = (wanted) => languages.some(({ language, lacks }) => language === wanted && !lacks);
const processes = ['python', 'cpp', 'java', 'rust'].filter(works);
if (processes.length < 4 && process.env.CI) throw new Error('CI must play every starter');
if (processes.length < 4) console.warn('Left out the starters that bubblewrap cannot run here');

const packages = new Map();
const arena = new Arena({ sandbox, readPackage: async (hash) => packages.get(hash) });
afterAll(() => arena.close());

async function add(game, files) {
  const { hash, bytes } = await packBot(bundledGame(game), files, {});
  packages.set(hash, bytes);
  return hash;
}

async function play(game, bots) {
  const conditions = conditionsFor({ game, options: SHORT[game] });
  const hashes = await Promise.all(bots.map((files) => add(game, files)));
  const [{ replay }] = await arena.play({ conditions, hashes, seed: 1, first: 0, end: 1 });
  return JSON.parse(replay);
}

async function ludusNew(...words) {
  const program = new Command();
  addNew(program);
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await program.parseAsync(['new', ...words], { from: 'user' });
    return write.mock.calls.join('');
  } finally {
    write.mockRestore();
  }
}

describe('ludus new', () => {
  it('writes JavaScript unless told otherwise, and prints the next command', async () => {
    const folder = path.join(tempFolder(), 'my bot');
    expect(await ludusNew('Uno', folder)).toContain(`ludus run Uno '${folder}'`);
    expect(readdirSync(folder)).toEqual(['bot.js', 'bot.yaml']);
  });

  it.each([
    ['C++', ['bot.cpp', 'json.hpp']],
    [' py', ['bot.py']],
    ['TS', ['bot.ts']],
  ])('knows "%s"', async (language, sources) => {
    const output = await ludusNew('hive', tempFolder(), '--language', language, '--json');
    const { files, docs } = JSON.parse(output);
    expect(files).toEqual([...sources, 'bot.yaml']);
    expect(existsSync(docs)).toBe(true);
  });

  it('overwrites nothing', async () => {
    const folder = tempFolder({ 'bot.js': 'mine' });
    await expect(ludusNew('uno', folder)).rejects.toThrow('it is not empty');
    expect(readdirSync(folder)).toEqual(['bot.js']);
    expect(readFileSync(path.join(folder, 'bot.js'), 'utf8')).toBe('mine');
  });

  it.each([
    ['shogi', 'js', 'unknown game "shogi"'],
    ['uno', 'go', 'no starter in "go"'],
    ['uno', 'cobol', 'no starter in "cobol"'],
  ])('makes no folder for %s in %s', async (game, language, message) => {
    const folder = path.join(tempFolder(), 'bot');
    await expect(ludusNew(game, folder, '--language', language)).rejects.toThrow(message);
    expect(existsSync(folder)).toBe(false);
  });
});

const pairs = [
  ['javascript', 'typescript'],
  ...[processes.slice(0, 2), processes.slice(2)]
    .filter((some) => some.length > 0)
    .map(([one, other = processes[0]]) => [one, other]),
];

describe.each(RULED_GAMES.map(({ rules }) => rules.name))('the starters play %s', (game) => {
  it.each(pairs)('in %s and %s', async (...pair) => {
    const { faults, substitutions, turns } = await play(
      game,
      pair.map((language) => starterIn(language).files),
    );
    expect([faults, substitutions]).toEqual([[], []]);
    expect([0, 1].filter((seat) => turns.some((turn) => turn[seat] !== null))).toEqual([0, 1]);
  });
});

describe("a starter's JSON reader", () => {
  const value = { text: 'a"\\\n\u0001é🐝', list: [-1.5, 1e21, [], {}, null, true, false], n: 7 };
  const literal = JSON.stringify(JSON.stringify(value)).replace('\\\\u', '\\\\" "u');
  const EDITS = {
    cpp: [
      'const Json& legal',
      `std::cerr << Json::array({Json::parse(${literal}), turn["view"]["columns"].size(),
        Json::object({{"height", turn["view"]["height"].asInt()}, {"size", turn["options"]["size"].asString()}})
      }).dump() << '\\n';
      turn["view"]["width"];`,
    ],
    java: [
      'Json legal',
      `System.err.println(Json.of(java.util.List.of(Json.parse(${literal.replace('" "', '" + "')}), turn.get("view").get("columns").size(),
        java.util.Map.of("height", turn.get("view").get("height").asInt(), "size", turn.get("options").get("size").asString()))));
      turn.get("view").get("width");`,
    ],
    rust: [
      'let legal',
      `eprintln!("{}", Json::array([Json::parse(r#"${JSON.stringify(value)}"#), turn["view"]["columns"].items().len().into(),
        Json::object([("height", turn["view"]["height"].as_int().into()), ("size", turn["options"]["size"].as_str().into())])]));
      turn["view"]["width"].as_int();`,
    ],
  };

  it.each(processes.filter((language) => language in EDITS))(
    'in %s reads and writes any value, and names a missing key',
    async (language) => {
      const [place, code] = EDITS[language];
      const edited = starterIn(language).files.map((file) => ({
        ...file,
        bytes: Buffer.from(String(file.bytes).replace(place, () => `${code}\n${place}`)),
      }));
      const { logs } = await play('connect4', [edited, starterIn('js').files]);
      const log = logs.map(({ text }) => text).join('');
      expect(JSON.parse(log.split('\n')[0])).toEqual([value, 9, { height: 5, size: '9x5' }]);
      expect(log).toContain('has no "width"');
    },
  );
});

describe('act in an isolate', () => {
  const scriptOf = (source) => botFiles({ 'bot.js': source });
  const faultsOf = async (source) =>
    (await play('connect4', [scriptOf(source), starterIn('js').files])).faults;

  it.each([
    'module.exports = { act: (turn) => turn.legal[0] };',
    'exports.act = (turn) => turn.legal[0];',
    'const act = (turn) => turn.legal[0];',
  ])('may be written as %s', async (source) => {
    expect(await faultsOf(source)).toEqual([]);
  });

  it.each([
    ['', 'illegal', 'not "undefined"'],
    ['turn.self = turn; return turn', 'illegal', 'expected an action in JSON'],
    ['return "3"', 'illegal', "a column's number"],
    ['return Promise.resolve(3)', 'crash', 'act returned a promise'],
  ])('is told what is wrong with "%s"', async (body, kind, message) => {
    expect(await faultsOf(`function act(turn) { ${body} }`)).toMatchObject([
      { kind, message: expect.stringContaining(message) },
    ]);
  });

  it('is refused before any match if it is async', async () => {
    const hash = await add('uno', scriptOf('export async function act() {}'));
    await expect(arena.check(conditionsFor({ game: 'uno' }), hash)).rejects.toThrow(
      'act must not be async',
    );
  });
});
