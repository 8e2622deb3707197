// Rock-paper-scissors under dimensions-ai, which the working directory has. Prints the seconds taken.
// Usage: MATCHES ROUNDS MATCHES_AT_ONCE

import { writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';

const { Design, Logger, Match, create } = createRequire(path.resolve('.', 'x'))('dimensions-ai');
const [matches, rounds, atOnce] = process.argv.slice(2).map(Number);

const BOT = path.resolve('thrower.js');
writeFileSync(
  BOT,
  `require('readline').createInterface({ input: process.stdin }).on('line', () =>
    console.log(['rock', 'paper', 'scissors'][Math.floor(Math.random() * 3)] + '\\nD_FINISH'));`,
);

class Duel extends Design {
  async initialize(match) {
    match.state = [];
    await match.sendAll('start');
  }

  async update(match, commands) {
    const hands = commands.map(({ command }) => command);
    if (hands.length !== 2) throw new Error('a bot did not answer');
    if (match.state.push(hands) === rounds) return Match.Status.FINISHED;
    await match.sendAll(hands.join(' '));
    return undefined;
  }

  async getResults(match) {
    return match.state;
  }
}

// Its limit of a second is by the wall clock, which a bot's start can exceed on busy cores.
const dimension = create(new Duel('duel', { engineOptions: { timeout: { max: 60_000 } } }), {
  activateStation: false,
  observe: false,
  loggingLevel: Logger.LEVEL.NONE,
  defaultMatchConfigs: { storeErrorLogs: false, storeReplay: false },
});
const startedAt = performance.now();
let started = 0;
await Promise.all(
  Array.from({ length: atOnce }, async () => {
    while (started++ < matches)
      if ((await dimension.runMatch([BOT, BOT])).length !== rounds) throw new Error('cut short');
  }),
);
console.log((performance.now() - startedAt) / 1000);
process.exit();
