import { ludus, withFolder } from './command.js';
import { measure } from './measure.js';
import { atMost, times, whole } from './report.js';
import { IDLING } from './workloads.js';

const REPEATS = 11;
const medianMs = (runs) => 1000 * runs.sort((one, other) => one - other)[REPEATS >> 1];

export const measureStartUp = () =>
  withFolder(async (data) => {
    const [own, bare] = [[], []];
    while (own.length < REPEATS) {
      const command = ['run', ...IDLING.words, '--matches', 2, '--fresh', '--data', data];
      own.push((await ludus(...command)).wallSeconds);
      bare.push((await measure(process.execPath, ['-e', '0'])).wallSeconds);
    }
    const [ownMs, bareMs] = [own, bare].map(medianMs);
    console.log(`\nludus run of 2 matches: ${whole(ownMs)} ms; node -e 0: ${whole(bareMs)} ms`);
    atMost('as long', ownMs / bareMs, 10, times);
  });
