// Installs dimensions-ai in a temporary folder, and has it play the same game.

import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { here, runLudus, withFolder } from './command.js';
import { CORES, measure } from './measure.js';
import { atLeast, times, whole } from './report.js';
import { LONG_DUEL, SHORT_DUEL } from './workloads.js';

const PEER = 'dimensions-ai@5.1.3';
const PEER_MATCHES = 40;

export const compareWithPeers = () =>
  withFolder(async (cwd) => {
    writeFileSync(path.join(cwd, 'package.json'), '{}');
    execFileSync('npm', ['install', '--ignore-scripts', '--loglevel=error', PEER], { cwd });
    for (const { title, words, matches, rounds } of [SHORT_DUEL, LONG_DUEL]) {
      // Its own count of the seconds leaves its start-up out, and it gets the better of two settings.
      const rates = [];
      for (const atOnce of [CORES.length, 2 * CORES.length]) {
        const args = [here('dimensions.js'), PEER_MATCHES, rounds, atOnce];
        rates.push(PEER_MATCHES / Number((await measure(process.execPath, args, { cwd })).stdout));
      }
      const own = (2 * matches) / (await runLudus(words, 2 * matches)).wallSeconds;
      const peer = Math.max(...rates);
      console.log(`\n${title}: ${whole(own)} matches a second; ${PEER} ${peer.toFixed(1)}`);
      atLeast('its rate', own / peer, 100, times);
    }
  });
