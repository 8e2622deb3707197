// What Java and Node bots are charged in a real sandbox, with Ludus's own command and with others in its place.

import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { here, ludus, withFolder } from './command.js';
import { percent, whole } from './report.js';
import { withServer } from './serving.js';
import { bundle } from './source.js';

const require = createRequire(import.meta.url);
const GAME = here('taking-turns');
const STARTERS = here('..', 'services', 'cli', 'src', 'commands', 'new', 'starters');
const TURN = '{"legal":["pass"]}';
const READER = `require('node:readline').createInterface({ input: process.stdin })
  .on('line', (line) => console.log(JSON.stringify(JSON.parse(line).legal[0])));`;
const MATCHES_PER_PAIRING = 4;
/** In each bot's moves. */
const MATCH_LENGTHS = [10, 30, 100];
const OVERRUN_MS = 110;

const text = (...steps) => readFileSync(path.join(...steps), 'utf8');
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const median = (numbers) => numbers.toSorted((one, other) => one - other)[numbers.length >> 1];

/** The program and flags with which Ludus starts a bot of these files, the first of which is its main one. */
const runtimeOf = (language, sources) =>
  withFolder(async (folder) => {
    const { launchOf } = require(await bundle('../libs/programs/src/index.ts', folder));
    const files = Object.entries(sources).map(([path, text]) => ({
      path,
      bytes: Buffer.from(text),
    }));
    const bot = { manifest: { language, files: Object.keys(sources) }, files };
    const { command } = launchOf(bot, files, { memoryMb: 512 });
    return command.slice(0, -1).join(' ');
  });

/** By the bots' names, each of their seats in a run: the milliseconds charged for each move, and its log. */
const play = (bots, moves, count) =>
  withFolder(async (folder) => {
    const folders = Object.entries(bots).map(([name, { sources, ...settings }]) => {
      const own = path.join(folder, name);
      const yaml = JSON.stringify({ name, runner: 'process', protocol: 'json', ...settings });
      mkdirSync(own);
      for (const [file, content] of Object.entries({ ...sources, 'bot.yaml': yaml }))
        writeFileSync(path.join(own, file), content);
      return own;
    });
    const dataFolder = path.join(folder, 'data');
    const size = ['--set', `moves=${moves}`, '--matches', count];
    await ludus('run', GAME, ...folders, ...size, '--jobs', 1, '--data', dataFolder);
    const { matches } = JSON.parse((await ludus('matches', '--json', '--data', dataFolder)).stdout);
    const played = Object.fromEntries(Object.keys(bots).map((name) => [name, []]));
    await withServer({ dataFolder }, async (api) => {
      for (const { id, seats } of matches) {
        const ask = async (what) => (await fetch(`${api}/matches/${id}/${what}`)).json();
        const [{ turns, cpuMicros }, logs] = [await ask('replay'), await ask('logs')];
        for (const [seat, { bot, fault }] of seats.entries()) {
          if (fault) throw new Error(`${bot} had a fault: ${JSON.stringify(fault)}`);
          played[bot].push({
            chargedMs: turns.flatMap((actions, turn) =>
              actions[seat] === null ? [] : cpuMicros[seat][turn + 1] / 1000,
            ),
            log: logs.flatMap((entry) => (entry.seat === seat ? entry.text : [])).join(''),
          });
        }
      }
    });
    return played;
  });

/** They meet each other, so that all are timed by turns. */
async function reportStarts(title, bots) {
  const { length } = Object.keys(bots);
  const matches = (MATCHES_PER_PAIRING * length * (length - 1)) / 2;
  const played = await play(bots, 1, matches);
  const figures = Object.entries(played).map(
    ([name, seats]) => `${name} ${whole(median(seats.map(({ chargedMs }) => chargedMs[0])))}`,
  );
  console.log(`  ${title}: ${figures.join(', ')}`);
}

/** The archive and the cache are the best that there could be, since they come from a run of the bot itself. */
async function javaVariants(sources, main) {
  const java = await runtimeOf('java', sources);
  const bot = (flags, build) => ({
    ...{ language: 'java', files: Object.keys(sources), sources, build },
    run: `exec ${java} ${flags} ${main}`,
  });
  const archiving = [
    'javac -d .classes *.java',
    `echo '${TURN}' | ${java} -XX:DumpLoadedClassList=list ${main}`,
    'java -Xshare:dump -Xmx384m -XX:+UseG1GC -XX:SharedClassListFile=list -XX:SharedArchiveFile=own.jsa',
  ];
  return {
    ludus: bot(''),
    unshared: bot('-Xshare:off'),
    relocated: bot('-XX:ArchiveRelocationMode=1'),
    archived: bot('-Xshare:on -XX:SharedArchiveFile=own.jsa', archiving.join(' && ')),
  };
}

async function nodeVariants(suffix, source) {
  const sources = { 'bot.js': source };
  const node = `${await runtimeOf('javascript', sources)} bot.js`;
  const cached = `env NODE_COMPILE_CACHE=cache ${node}`;
  const bot = (run, build) => ({ language: 'javascript', sources, run: `exec ${run}`, build });
  return {
    [`ludus${suffix}`]: bot(node, 'true'),
    [`cached${suffix}`]: bot(cached, `echo '${TURN}' | ${cached}`),
  };
}

async function lacksJava() {
  const { stdout } = await ludus('doctor', '--json');
  const languages = JSON.parse(stdout).checks.find(({ name }) => name === 'languages');
  const lacks = !languages?.detail.split(', ').includes('java');
  if (lacks) console.log('  Java: NOT MEASURED. "ludus doctor" says what it needs');
  return lacks;
}

export async function measureRuntimeStarts() {
  console.log('\nMilliseconds charged to a process for its start and first move');
  const library = `{ const exports = {}, module = {}; ${text(require.resolve('acorn'))}
    exports.parse('[1].map((x) => x)', { ecmaVersion: 2020 }); }\n`;
  await reportStarts(`Node, alone and with a library of ${whole(library.length / 1024)} KB`, {
    ...(await nodeVariants('', READER)),
    ...(await nodeVariants('-library', library + READER)),
  });
  if (await lacksJava()) return;
  const starter = {
    'Bot.java': text(STARTERS, 'Bot.java.txt'),
    'Json.java': text(STARTERS, 'Json.java.txt'),
  };
  await reportStarts('The Java starter', await javaVariants(starter, 'Bot'));
  const everyday = { 'Everyday.java': text(here('bots', 'Everyday.java')) };
  await reportStarts('Java with Scanner and streams', await javaVariants(everyday, 'Everyday'));
}

function nodesPerMs(seats, moves) {
  const nodes = sum(seats.flatMap(({ log }) => log.split('\n', moves).map(Number)));
  return nodes / sum(seats.flatMap(({ chargedMs }) => chargedMs.slice(0, moves)));
}

/** The first move has a limit of its own. */
function describeOverruns(seats) {
  const charges = seats.flatMap(({ chargedMs }) => chargedMs.slice(1));
  const over = charges.filter((ms) => ms > OVERRUN_MS).length;
  return `${over} of ${charges.length} moves are charged over ${OVERRUN_MS} ms, and ${whole(Math.max(...charges))} at most`;
}

/** One bot thinks at a time, so its compiler has the other core, as on a worker that is not full. */
export async function compareJavaCompilers() {
  console.log('\nA Java bot that searches for 100 ms a move, with C1 alone and with C2 too');
  if (await lacksJava()) return;
  const sources = { 'Searcher.java': text(here('bots', 'Searcher.java')) };
  const java = await runtimeOf('java', sources);
  for (const search of ['alpha-beta', 'tree']) {
    const [c1, c2] = [1, 4].map((level) => ({
      ...{ language: 'java', sources },
      run: `exec ${java} -XX:TieredStopAtLevel=${level} Searcher ${search}`,
    }));
    const played = await play({ c1, c2 }, Math.max(...MATCH_LENGTHS), 2);
    for (const moves of MATCH_LENGTHS) {
      const [quick, both] = [played.c1, played.c2].map((seats) => nodesPerMs(seats, moves));
      console.log(
        `  ${search}, ${moves} moves: ${whole(quick)} nodes for each ms charged, ${percent(quick / both)} of the ${whole(both)} with C2`,
      );
    }
    for (const [name, seats] of Object.entries(played))
      console.log(`  ${search}, ${name.toUpperCase()}: ${describeOverruns(seats)}`);
  }
}
