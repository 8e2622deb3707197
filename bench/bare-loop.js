// The yardstick: a fresh context for each bot and match, so many synchronous calls, and nothing else.
// Usage: node bare-loop.js GAME MATCHES CALLS_PER_BOT_AND_MATCH BOT_FILE...

import ivm from 'isolated-vm';
import { readFileSync } from 'node:fs';

/** For each game, a script around the bot's source whose value is the function to call. */
const SCRIPTS = {
  fruitbots: (source) => `${source}\n;make_move`,
  'rock-paper-scissors': (source) => `${source.replace(/^export /gm, '')}\n;act`,
  'criss-cross': (source) =>
    `(function (tileGroupLetter) {\n${source}\n}).bind({ tileGroups: { A: [0, 1, 2, 3, 4, 5, 6] } }, 'A')`,
};

const scriptOf = SCRIPTS[process.argv[2]];
const [matches, calls] = process.argv.slice(3, 5).map(Number);
const bots = process.argv.slice(5).map((file) => {
  const isolate = new ivm.Isolate({ memoryLimit: 128 });
  return {
    isolate,
    script: isolate.compileScriptSync(scriptOf(readFileSync(file, 'utf8'))),
  };
});

for (let match = 0; match < matches; match++) {
  const seats = bots.map(({ isolate, script }) => {
    const context = isolate.createContextSync();
    return { context, move: script.runSync(context, { reference: true }) };
  });
  // The mean is rarely a whole number, so matches differ by one call.
  const turns = Math.floor((match + 1) * calls) - Math.floor(match * calls);
  for (let turn = 0; turn < turns; turn++) {
    for (const { move } of seats) move.applySync();
  }
  for (const { context, move } of seats) {
    move.release();
    context.release();
  }
}
