import { runLudus } from './command.js';
import { atMost, whole } from './report.js';
import { SHORT_DUEL } from './workloads.js';

export async function compareSizes() {
  console.log(`\n${SHORT_DUEL.title}, with two jobs; the memory is that of all processes`);
  const runs = [];
  for (const matches of [100_000, 1_000_000]) {
    const { wallSeconds, peakMb } = await runLudus(SHORT_DUEL.words, matches, {
      watchMemory: true,
    });
    const micros = (1e6 * wallSeconds) / matches;
    console.log(
      `  ${whole(matches)} matches: ${whole(micros)} µs each, at most ${whole(peakMb)} MB`,
    );
    runs.push({ micros, peakMb });
  }
  const [few, many] = runs;
  atMost('of the time for each', many.micros / few.micros, 1.2);
  atMost('of the memory', many.peakMb / few.peakMb, 1.2);
}
