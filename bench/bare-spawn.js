// The least that a match between two processes can cost: spawn, pipes, and no rules, limits or store.

import { spawn } from 'node:child_process';
import { once } from 'node:events';

const [program, ...numbers] = process.argv.slice(2);
const [matches, turns, jobs] = numbers.map(Number);

async function playOne(number) {
  const bots = [0, 1].map((seat) => spawn(program, { env: { LUDUS_SEED: 2 * number + seat } }));
  let line = '0\n';
  for (let turn = 0; turn < turns; turn++) {
    const bot = bots[turn % 2];
    bot.stdin.write(line);
    [line] = await once(bot.stdout, 'data');
  }
  for (const bot of bots) bot.stdin.end('202\n');
  await Promise.all(bots.map((bot) => once(bot, 'close')));
}

let started = 0;
await Promise.all(
  Array.from({ length: jobs }, async () => {
    while (started < matches) await playOne(started++);
  }),
);
