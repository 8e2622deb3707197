// Real bots, outside any sandbox, write all that they read to a file that is named after them and their LUDUS_SEED.

import { uciEngine, ugiEngine } from '#test/engines.ts';
import { tempFolder, writeFiles } from '#test/files.ts';
import { bundledGame } from '#test/games.ts';
import { EXAMPLE } from '#test/own-games.ts';
import { answering } from '#test/poker.ts';
import { isolateScript, perlBot } from '#test/processes.ts';
import { PROTOCOLS, sumsBot, sumsGame } from '#test/referees.ts';
import { cpSync, readFileSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { eraseBot } from '../bots/bots.ts';
import { run } from '../evaluations/start.ts';
import { Ludus } from '../ludus.ts';
import { readProcessInput } from './input.ts';
import { readMatch } from './replays.ts';
import { verifyMatch } from './verify.ts';

const PERL_RECORDER = (stem) => `
open REAL, '<&', STDIN; open RECORD, '>', "${stem}-$ENV{LUDUS_SEED}";
sub Recorder::TIEHANDLE { bless [], 'Recorder' }
sub Recorder::READLINE { my $line = <REAL>; syswrite RECORD, $line // ''; $line }
tie *STDIN, 'Recorder';
`;

const NODE_RECORDER = (stem) => `
const record = require('fs').openSync('${stem}-' + process.env.LUDUS_SEED, 'w');
process.stdin.on('data', (bytes) => require('fs').writeSync(record, bytes));
require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  if (line === 'exit') process.exit();
  const reply = onLine(line);
  if (reply !== undefined) process.stdout.write(reply + '\\n');
});`;

const randomOf = (game) =>
  bundledGame(game).builtinBots.find(({ name }) => name === 'random').source;
const inNode = (source, protocol) => ({ source, protocol });
const jsonBot = (eachTurn = '') =>
  inNode(
    `let turn = 0; const onLine = (line) => { turn++; ${eachTurn}; return JSON.stringify(JSON.parse(line).legal.at(-1)); };`,
    'json',
  );

/** Plays a sample, and gives each seat's record. A bot is a Perl script, `inNode`, or `{ given }` as it is typed. */
async function playRecorded(game, bots, fields = {}) {
  const [cwd, records] = [tempFolder(), tempFolder()];
  const given = Object.entries(bots).map(([name, bot]) => {
    if (bot.given) return `${name}=${bot.given}`;
    const files = bot.source
      ? {
          'bot.js': bot.source + NODE_RECORDER(`${records}/${name}`),
          'bot.yaml': `runner: process\nprotocol: ${bot.protocol}\n${bot.settings ?? ''}`,
        }
      : { bot: bot.replace('\n', () => `\n${PERL_RECORDER(`${records}/${name}`)}`) };
    return writeFiles(path.join(cwd, name), files);
  });
  const warnings = [];
  const ludus = new Ludus({
    data: path.join(cwd, '.ludus'),
    sandbox: 'none',
    jobs: 1,
    onWarning: (warning) => warnings.push(warning),
  });
  onTestFinished(() => ludus.close());
  const { twice, ...rest } = fields;
  const seats = twice ? 2 : given.length;
  await run(ludus, {
    game,
    bots: twice ? [...given, ...given] : given,
    matches: seats,
    seed: 1,
    ...rest,
  });
  const api = await ludus.api();
  const [{ id }] = (await api.listEvaluations({ limit: 1 })).items;
  const matches = [];
  for (let rotation = 0; rotation < seats; rotation++)
    matches.push(await readMatch(ludus, `${id}-0-0-${rotation}`));
  warnings.length = 0;

  /** In each seating, what Ludus says that the bot read. It must be what the bot recorded, which may have been ended before a last line, `unread`. */
  async function inputsOf(name, { letter, unread = '' } = {}) {
    const inputs = [];
    // Asking for the input may start the bot, which would begin its record anew.
    const before = tempFolder();
    cpSync(records, before, { recursive: true });
    for (const stored of matches) {
      const { bytes, environment } = await readProcessInput(ludus, stored, letter ?? name);
      const recorded = readFileSync(`${before}/${name}-${environment.LUDUS_SEED}`, 'latin1');
      const input = bytes.toString('latin1');
      expect(input).toBe(
        recorded.endsWith(unread) || !input.endsWith(unread) ? recorded : recorded + unread,
      );
      inputs.push(input);
    }
    cpSync(before, records, { recursive: true });
    expect(warnings).toEqual([]);
    return inputs;
  }
  return { ludus, matches, inputsOf, warnings };
}

const RANDOM = { given: 'builtin:random' };
const faultsOf = ({ matches }) =>
  matches.map(({ replay }) => replay.faults.map(({ kind }) => kind));

it("gives BotBattle's lines, with the notice of an illegal move", async () => {
  const played = await playRecorded('connect4', {
    mine: perlBot(),
    cheat: perlBot('if ($turn == 3) { print "77\\n"; next LINE }').replace(
      'while (my',
      'LINE: while (my',
    ),
  });
  expect(faultsOf(played)).toEqual([['illegal'], ['illegal']]);
  for (const input of await played.inputsOf('cheat')) expect(input).toMatch(/\n400\n$/);
  await played.inputsOf('mine');
});

it('gives each of the two seats of one bot its own input', async () => {
  const { inputsOf } = await playRecorded('connect4', { mine: perlBot() }, { twice: true });
  const [[first], [second]] = [
    await inputsOf('mine', { letter: 'A' }),
    await inputsOf('mine', { letter: 'B' }),
  ];
  expect(first).toMatch(/^0\n/);
  expect(second).toMatch(/^1\n/);
});

it('gives the input of the process that counted, after one that was killed from outside', async () => {
  const marks = tempFolder();
  const once = `kill 'KILL', $$ if $turn == 2 && mkdir "${marks}/$ENV{LUDUS_SEED}"`;
  const played = await playRecorded('connect4', { mine: perlBot(once), other: perlBot() });
  await played.inputsOf('mine');
  expect(readdirSync(marks)).toHaveLength(2);
  expect(faultsOf(played)).toEqual([[], []]);
});

/** Translates for a bot that speaks 42's. */
const inEduDialect = (source) => String.raw`${source.replace('const onLine', 'const in42')}
const SIGNS = { '@': 'O', a: 'O', $: 'X', s: 'X', O: '*' };
const translate = (line) =>
  /^[\d.O]/.test(line)
    ? line.replace(/[@a$sO]/g, (sign) => SIGNS[sign])
    : line.replace('Anfield', 'Plateau').replace(/(\d+) (\d+):/, '$2 $1:');
const onLine = (line) => in42(translate(line))?.split(' ').reverse().join(' ');`;

it.each(['42', '01-edu'])("gives Filler's lines in the dialect %s", async (dialect) => {
  const source = dialect === '42' ? randomOf('filler') : inEduDialect(randomOf('filler'));
  const mine = { ...inNode(source, 'filler'), settings: `dialect: "${dialect}"` };
  const { inputsOf } = await playRecorded('filler', { mine, other: RANDOM }, { set: { dialect } });
  const [first] = await inputsOf('mine');
  expect(first.match(/^Piece/gm).length).toBeGreaterThan(2);
  expect(first).toMatch(
    dialect === '42' ? /^\$\$\$ exec p1 : \[.\/bot.js\]\nPlateau/ : /\nAnfield/,
  );
});

it('gives the commands of UHP, also to an engine that fails while it listens', async () => {
  const engine = `${randomOf('hive')}\nconsole.log('id recorder\\nok');`;
  const deaf = `${engine}\nlet plays = 0;`.replace(
    'const onLine = ',
    `const onLine = (line) => (line.startsWith('play') && ++plays === 5 ? process.exit(3) : answer(line));\nconst answer = `,
  );
  const played = await playRecorded(
    'hive',
    { mine: inNode(engine, 'uhp'), deaf: inNode(deaf, 'uhp') },
    { openings: 2 },
  );
  expect(faultsOf(played)).toEqual([['crash'], ['crash']]);
  for (const input of await played.inputsOf('deaf')) expect(input).toMatch(/\nplay .*\n$/);
  for (const input of await played.inputsOf('mine'))
    expect(input).toMatch(/^newgame Base\n[^]*exit\n$/);
});

it('gives the cards that each seat saw in Uno and in poker', async () => {
  const protocolOf = (game) => bundledGame(game).protocols[0].name;
  const uno = await playRecorded('uno', {
    mine: inNode(randomOf('uno'), protocolOf('uno')),
    other: RANDOM,
  });
  for (const input of await uno.inputsOf('mine')) expect(input).toMatch(/\n0 3 .*\n$/);
  const caller = `const onLine = (${String(answering)})((owed) => owed);`;
  for (const game of ['poker', 'poker-table']) {
    const poker = await playRecorded(
      game,
      { mine: inNode(caller, protocolOf(game)), other: RANDOM },
      { set: { hands: '5' } },
    );
    await poker.inputsOf('mine');
  }
});

it('gives JSON with both clocks, against an isolate, through substituted moves and up to a crash', async () => {
  const mine = jsonBot(`if (turn === 2) return '"nonsense"'; if (turn === 4) process.exit(9)`);
  const fields = { tc: '20+0.1', onIllegal: 'substitute', openings: 2 };
  const { inputsOf, matches } = await playRecorded('chess', { mine, other: RANDOM }, fields);
  expect(matches[0].replay.substitutions).toHaveLength(1);
  for (const input of await inputsOf('mine'))
    expect(input.match(/"bySeat":\[\d+,\d+\]/g)).toHaveLength(4);
});

it("gives JSON in a user's game whose seats act at once", async () => {
  const game = path.join(EXAMPLE, 'game.ts');
  const played = await playRecorded(game, {
    mine: jsonBot(),
    other: jsonBot('if (turn === 3) process.exit(1)'),
  });
  await played.inputsOf('mine');
  for (const input of await played.inputsOf('other')) expect(input.split('\n')).toHaveLength(4);
});

it('gives UCI with its handshake, options and clocks', async () => {
  const options = [
    'Hash type spin default 16 min 1 max 64',
    'Threads type spin default 4 min 1 max 8',
  ];
  const { inputsOf } = await playRecorded(
    'chess',
    { mine: uciEngine('burn 0.01', { options }), other: uciEngine() },
    {
      tc: '3/30+0.5',
      botSettings: { mine: { 'options.hash': '8', clock: 'cpu' }, other: { clock: 'cpu' } },
    },
  );
  for (const input of await inputsOf('mine', { unread: 'quit\n' })) {
    expect(input).toMatch(
      /^uci\nsetoption name Threads value 1\nsetoption name Hash value 8\nisready\n/,
    );
    expect(new Set(input.match(/wtime \d+/g)).size).toBe(4);
  }
});

it('gives UGI where a side moves twice in a row, and needs no referee for that', async () => {
  const referee = tempFolder({ 'rules/bot': `${ugiEngine()}# rules` });
  const { ludus, matches, inputsOf } = await playRecorded(
    'ugi',
    { mine: ugiEngine('$move = 3 if $turn == 1'), other: ugiEngine() },
    {
      referee: path.join(referee, 'rules'),
      tc: '30',
      set: { movesPerTurn: '2' },
      botSettings: { mine: { clock: 'cpu' }, other: { clock: 'cpu' } },
    },
  );
  const [first] = await inputsOf('mine', { unread: 'quit\n' });
  expect(first).toContain('position startpos moves 3\ngo p1time');
  await eraseBot(ludus, 'ugi', 'rules');
  await inputsOf('other', { unread: 'quit\n' });
  await expect(verifyMatch(ludus, matches[0], {})).rejects.toThrow('its referee was deleted');
});

it.each(PROTOCOLS)('gives what a %s referee sent, up to a crash', async (protocol) => {
  const game = tempFolder(sumsGame(protocol));
  const played = await playRecorded(
    game,
    { mine: sumsBot(2), other: sumsBot(1, 'exit 1 if $turn == 2') },
    { moveMs: 2000 },
  );
  await played.inputsOf('mine');
  for (const input of await played.inputsOf('other')) expect(input).toMatch(/^\d+\n\d+\n$/);
});

it("gives the farewell of a command referee, which follows the bot's last answer", async () => {
  const eachMove = 'if ($turn == 3) { syswrite $to[$seat], "bye\\n"; readline $from[$seat] }';
  const bot = sumsBot(1, 'exit if $number =~ /bye/');
  const played = await playRecorded(tempFolder(sumsGame('command', { eachMove })), {
    mine: bot,
    other: bot,
  });
  for (const input of await played.inputsOf('mine')) expect(input).toMatch(/^(\d+\n){3}bye\n$/);
  const untimed = verifyMatch(played.ludus, played.matches[0], { with: 'mine', untimed: true });
  await expect(untimed).rejects.toThrow('times the bots itself');
});

it('refuses what it cannot give exactly, and says what an unchecked input may lack', async () => {
  const other = {
    given: tempFolder({ 'other.js': isolateScript(), 'bot.yaml': 'runner: isolate' }),
  };
  const { ludus, matches, warnings } = await playRecorded('connect4', { mine: perlBot(), other });
  const [stored] = matches;
  const inputOf = (name, replay = {}, match = {}) =>
    readProcessInput(
      ludus,
      {
        ...stored,
        replay: replay && { ...stored.replay, ...replay },
        match: { ...stored.match, ...match },
      },
      name,
    );
  await expect(inputOf('other')).rejects.toThrow('ran in an isolate');
  await expect(inputOf('nobody')).rejects.toThrow('A (mine), B (other)');
  await expect(inputOf('mine', {}, { seed: null })).rejects.toThrow('would give away the seed');
  const turns = stored.replay.turns.with(1, [null, 9]);
  await expect(inputOf('mine', { turns })).rejects.toThrow('does not hold enough');
  const { bytes } = await inputOf('mine');
  expect((await inputOf('mine', null)).bytes).toEqual(bytes);
  expect(warnings).toEqual([]);
  expect((await inputOf('mine', { inputs: undefined })).bytes).toEqual(bytes);
  expect(warnings).toEqual(['the match was stored without a checksum of the input']);
});

it('refuses the input of a transcript that was cut', async () => {
  const eachMove = 'print "###Input $seat\\n", 0 x 400_000, "\\n"';
  const bot = sumsBot(1).replace('$turn++;', '<STDIN> if $turn++;');
  const game = tempFolder(sumsGame('brutaltester', { eachMove }));
  const { ludus, matches } = await playRecorded(game, { mine: bot, other: bot }, { moveMs: 2000 });
  await expect(readProcessInput(ludus, matches[0], 'mine')).rejects.toThrow('passes its limit');
});
