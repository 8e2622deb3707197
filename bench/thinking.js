// Bots that think for some milliseconds a move, in isolates and in one warm Node process.

import { readFileSync, writeFileSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { here, matchesIn, runLudus, withFolder } from './command.js';
import { CORES, measure } from './measure.js';
import { atLeast, whole } from './report.js';
import { bundle } from './source.js';

const [ONE, OTHER] = CORES.map((core) => ({ cores: [core] }));

const THINKERS = [
  { title: 'Alpha-beta to depth 5', file: 'alpha-beta.js', depth: 5, matches: 160 },
  { title: 'Alpha-beta to depth 6', file: 'alpha-beta.js', depth: 6, matches: 60 },
  { title: 'Monte Carlo, 1,000 playouts', file: 'monte-carlo.js', matches: 100 },
];

/** Returns the script, whose folder is the bot. */
function writeBot({ file, depth }, folder) {
  const script = path.join(folder, 'bot.js');
  const source = readFileSync(here('bots', file), 'utf8');
  mkdirSync(folder);
  writeFileSync(script, source.replace(/^const DEPTH = \d+/m, `const DEPTH = ${depth}`));
  writeFileSync(path.join(folder, 'bot.yaml'), 'runner: isolate');
  return script;
}

async function compareIn(folder, thinker) {
  const { title, matches } = thinker;
  const [bot, data] = ['thinker', 'data'].map((name) => path.join(folder, name));
  const args = [await bundle('warm-node.js', folder), matches, writeBot(thinker, bot)];
  const [own, { stdout }] = await Promise.all([
    runLudus(['connect4', bot, bot], matches, { ...ONE, data }),
    measure(process.execPath, args, OTHER),
  ]);
  const warm = JSON.parse(stdout);
  const played = await matchesIn(data);
  for (const { id, sample, rotation, actionHash } of played) {
    if (actionHash !== warm.actionHashes[2 * sample + rotation])
      throw new Error(`${title}: warm Node made other moves in the match ${id}`);
  }
  const moves = played.reduce((sum, { turns }) => sum + turns, 0);
  const msAMove = ({ cpuSeconds }) => ((1000 * cpuSeconds) / moves).toFixed(1);
  console.log(`\nConnect 4, ${title}: ${matches} matches of ${whole(moves / matches)} moves`);
  console.log(
    `  ${msAMove(own)} ms of CPU time a move; the same moves in warm Node ${msAMove(warm)}`,
  );
  atLeast('of warm Node', warm.cpuSeconds / own.cpuSeconds, 0.8);
}

export async function compareWithWarmNode() {
  for (const thinker of THINKERS) await withFolder((folder) => compareIn(folder, thinker));
}
