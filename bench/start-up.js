import { ludusWith, withFolder } from './command.js';
import { measure } from './measure.js';
import { atMost, times, whole } from './report.js';
import { IDLING } from './workloads.js';

const REPEATS = 11;
/** With it, Node 20 reads certificates at every start, which would flatter the ratio. */
const options = { env: { ...process.env, NODE_EXTRA_CA_CERTS: undefined } };
const medianMs = (runs) => 1000 * runs.sort((one, other) => one - other)[REPEATS >> 1];

export const measureStartUp = () =>
  withFolder(async (data) => {
    const [own, bare] = [[], []];
    while (own.length < REPEATS) {
      const command = ['run', ...IDLING.words, '--matches', 2, '--fresh', '--data', data];
      own.push((await ludusWith(options, ...command)).wallSeconds);
      bare.push((await measure(process.execPath, ['-e', '0'], options)).wallSeconds);
    }
    const [ownMs, bareMs] = [own, bare].map(medianMs);
    console.log(`\nludus run of 2 matches: ${whole(ownMs)} ms; node -e 0: ${whole(bareMs)} ms`);
    atMost('as long', ownMs / bareMs, 10, times);
  });
