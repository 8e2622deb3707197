// `npm run bench` takes a few minutes. `-- --large` adds the comparison of peak memory, and
// `-- --only isolates` or `processes` runs one half.

import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { here } from './command.js';
import { compareMemory, compareSpeed } from './isolates.js';
import { compareSandboxes } from './processes.js';

const { values: flags } = parseArgs({
  options: { large: { type: 'boolean' }, only: { type: 'string' } },
});
const [wanderer, idler] = ['wanderer.js', 'idler.js'].map((file) => here('bots', file));
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
);
if (flags.only !== 'processes') {
  await compareSpeed('Two bots that always pass', [idler, idler]);
  await compareSpeed('Two bots that move at random', [wanderer, wanderer]);
  if (flags.large) await compareMemory([wanderer, wanderer]);
}
if (flags.only !== 'isolates') await compareSandboxes();
