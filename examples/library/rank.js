// Ranks the Fruitbots examples, and then tests whether the best is really stronger than the next.
// Run it with: node examples/library/rank.js

import { InputError, openLudus } from 'ludus';
import path from 'node:path';

const game = 'fruitbots';
const bots = ['sweeper.js', 'wanderer.js', 'forager'].map((name) =>
  path.join(import.meta.dirname, '..', game, name),
);

const ludus = await openLudus({ onWarning: console.warn });
try {
  const { standings } = await ludus.run({ game, bots, matches: 60 });
  for (const { bot, elo, eloLow, eloHigh } of standings)
    console.log(`${bot}: ${elo.toFixed(0)} Elo (${eloLow.toFixed(0)} to ${eloHigh.toFixed(0)})`);

  // The run has registered the bots, so their names are enough.
  const [candidate, baseline] = standings.map(({ bot }) => bot);
  const { verdict, matches } = await ludus.compare(
    { game, candidate, baseline, elo1: 100 },
    { signal: AbortSignal.timeout(120_000) },
  );
  console.log(`${candidate} against ${baseline}: ${verdict}, after ${matches} matches`);
} catch (error) {
  if (!(error instanceof InputError)) throw error;
  console.error(`refused (${error.code}): ${error.message}`);
  process.exitCode = 2;
} finally {
  await ludus.close();
}
