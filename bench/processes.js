import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { here, ludus, runLudus, turnsOf, withFolder } from './command.js';
import { CORES, measure } from './measure.js';
import { atLeast, atMost, whole } from './report.js';
import { withServer } from './serving.js';

const MATCHES = 2000;
const LEAST_SHARES = { bubblewrap: 1 / 2, docker: 1 / 12 };
const BOT = here('bots', 'dropper.c');
const FILLER_MATCHES = 60;
/** A known figure, since that referee is not ours to ship. */
const ORIGINAL_REFEREE_SECONDS = 2.9;

function bareRate(turns) {
  return withFolder(async (folder) => {
    const program = path.join(folder, 'dropper');
    execFileSync('cc', ['-O2', '-o', program, BOT]);
    const args = [here('bare-spawn.js'), program, MATCHES, Math.round(turns), CORES.length];
    return MATCHES / (await measure(process.execPath, args)).wallSeconds;
  });
}

export async function compareSandboxes() {
  const { checks } = JSON.parse((await ludus('doctor', '--json')).stdout);
  for (const [sandbox, leastShare] of Object.entries(LEAST_SHARES)) {
    const { status, detail } = checks.find(({ name }) => name === sandbox);
    if (status !== 'ok') {
      console.log(`\nConnect 4 under ${sandbox}: NOT MEASURED. ${detail}`);
      continue;
    }
    const words = ['connect4', BOT, BOT, '--sandbox', sandbox];
    const turns = await turnsOf(words, 200);
    const own = MATCHES / (await runLudus(words, MATCHES)).wallSeconds;
    const bare = await bareRate(turns);
    console.log(
      `\nConnect 4 between C bots under ${sandbox}: ${whole(MATCHES)} matches of ${whole(turns)} turns`,
    );
    console.log(`  ${whole(own)} matches a second, with the build; bare spawn ${whole(bare)}`);
    atLeast('of the bare rate', own / bare, leastShare);
  }
}

/** The bots' own time is what their replays say, and is no part of the referee's. */
export const measureFiller = () =>
  withFolder(async (data) => {
    const bot = here('bots', 'first-fit.c');
    const run = (...more) =>
      ludus('run', 'filler', bot, bot, '--set', 'map=map02', '--data', data, ...more);
    await run('--matches', 2);
    const { cpuSeconds } = await run('--matches', FILLER_MATCHES, '--fresh');
    const { matches } = JSON.parse((await ludus('matches', '--json', '--data', data)).stdout);
    let botSeconds = 0;
    await withServer({ dataFolder: data }, async (api) => {
      for (const { id } of matches) {
        const { cpuMicros } = await (await fetch(`${api}/matches/${id}/replay`)).json();
        botSeconds += cpuMicros.flat().reduce((sum, micros) => sum + micros) / 1e6;
      }
    });
    const turns = matches.reduce((sum, match) => sum + match.turns, 0) / matches.length;
    const [own, bots] = [cpuSeconds - botSeconds, botSeconds].map((all) => all / matches.length);
    console.log(`\nFiller on the largest map, between C bots: ${whole(turns)} turns a match`);
    console.log(`  ${own.toFixed(2)} CPU-s a match, and ${bots.toFixed(2)} in the bots`);
    atMost(`of the original's ${ORIGINAL_REFEREE_SECONDS} s`, own / ORIGINAL_REFEREE_SECONDS, 0.1);
  });
