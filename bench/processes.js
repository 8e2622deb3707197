import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import path from 'node:path';
import { here, ludus, runLudus } from './command.js';
import { measure } from './measure.js';
import { percent, verdict, whole } from './report.js';

const MATCHES = 4000;
const LEAST_SHARES = { bubblewrap: 1 / 4, docker: 1 / 12 };
const BOT = here('bots', 'dropper.c');

async function bareRate(turns, jobs) {
  const folder = mkdtempSync(path.join(tmpdir(), 'ludus-bench-'));
  const program = path.join(folder, 'dropper');
  try {
    execFileSync('cc', ['-O2', '-o', program, BOT]);
    const args = [here('bare-spawn.js'), program, MATCHES, Math.round(turns), jobs];
    return MATCHES / (await measure(process.execPath, args)).wallSeconds;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** By the wall clock on every core, since Docker's share of the work is done by no child of ours. */
export async function compareSandboxes() {
  const jobs = availableParallelism();
  const { checks } = JSON.parse((await ludus('doctor', '--json')).stdout);
  for (const [sandbox, leastShare] of Object.entries(LEAST_SHARES)) {
    const { status, detail } = checks.find(({ name }) => name === sandbox);
    if (status !== 'ok') {
      console.log(`\nConnect 4 under ${sandbox}: NOT MEASURED. ${detail}`);
      continue;
    }
    const { turns, wallSeconds } = await runLudus(
      'connect4',
      [BOT, BOT, '--sandbox', sandbox],
      MATCHES,
      jobs,
    );
    const [own, bare] = [MATCHES / wallSeconds, await bareRate(turns, jobs)];
    console.log(
      `\nConnect 4 between two C bots under ${sandbox}: ${whole(MATCHES)} matches of ${whole(turns)} turns`,
    );
    console.log(`  ludus run   ${whole(own)} matches a second, with the build`);
    console.log(`  bare spawn  ${whole(bare)} matches a second`);
    console.log(
      `  ${percent(own / bare)} of the bare rate; target ${percent(leastShare)}: ${verdict(own / bare >= leastShare)}`,
    );
  }
}
