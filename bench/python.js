import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { ludus, ludusWith, withFolder } from './command.js';
import { CORES } from './measure.js';
import { atMost, times, whole } from './report.js';

const MATCHES = 1500;
const MOST_TIMES = 2;

async function makeStarters(folder) {
  const [cpp, python, numpy] = ['cpp', 'python', 'numpy'].map((name) => path.join(folder, name));
  await ludus('new', 'connect4', cpp, '--language', 'c++');
  await ludus('new', 'connect4', python, '--language', 'python');
  cpSync(python, numpy, { recursive: true });
  const source = readFileSync(path.join(python, 'bot.py'), 'utf8');
  const withNumpy = source.replace('import sys\n', 'import sys\n\nimport numpy\n');
  if (withNumpy === source) throw new Error('the Python starter has no line "import sys"');
  writeFileSync(path.join(numpy, 'bot.py'), withNumpy);
  return { 'C++': cpp, Python: python, 'Python with NumPy': numpy };
}

/** CPU time, with each cell's cold matches and its warming, and without the build and the command's start. */
async function msPerMatch(bot, sandbox, data) {
  const run = async (matches) => {
    const words = ['run', 'connect4', bot, bot, '--sandbox', sandbox, '--matches', matches];
    const how = ['--data', data, '--fresh', '--jobs', CORES.length, '--json'];
    const { stdout, cpuSeconds } = await ludusWith({}, ...words, ...how);
    const { matches: stored, standings } = JSON.parse(stdout);
    if (stored !== matches || standings.some(({ faults }) => Object.values(faults).some(Boolean)))
      throw new Error(`${bot} did not play ${matches} matches without a fault`);
    return cpuSeconds;
  };
  await run(2);
  const idle = await run(2);
  return (1000 * ((await run(MATCHES + 2)) - idle)) / MATCHES;
}

export const comparePythonStarters = () =>
  withFolder(async (folder) => {
    const { checks } = JSON.parse((await ludus('doctor', '--json')).stdout);
    const starters = Object.entries(await makeStarters(folder));
    for (const sandbox of ['bubblewrap', 'docker']) {
      const { status, detail } = checks.find(({ name }) => name === sandbox);
      if (status !== 'ok') {
        console.log(`\nThe starters under ${sandbox}: NOT MEASURED. ${detail}`);
        continue;
      }
      console.log(`\nConnect 4 between starters under ${sandbox}: ${whole(MATCHES)} matches`);
      let cppMs;
      for (const [name, bot] of starters) {
        const ms = await msPerMatch(bot, sandbox, path.join(folder, 'data'));
        console.log(`  ${name}: ${ms.toFixed(1)} ms of CPU time a match`);
        if (cppMs === undefined) cppMs = ms;
        else atMost("C++'s", ms / cppMs, MOST_TIMES, times);
      }
    }
  });
