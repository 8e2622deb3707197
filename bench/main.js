// `npm run bench` takes a few minutes. `-- --large` adds the comparison of peak memory, and
// `-- --only isolates`, `processes`, `ratings`, `pages`, `viewer` or `ladder` runs one part.

import { availableParallelism, cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { here } from './command.js';
import { compareMemory, compareSpeed } from './isolates.js';
import { measureLadderPages } from './ladder-pages.js';
import { compareMatchmaking } from './ladder.js';
import { measurePages } from './pages.js';
import { compareSandboxes } from './processes.js';
import { measureRatings } from './ratings.js';
import { measureScrubbing } from './scrubbing.js';

const { values: flags } = parseArgs({
  options: { large: { type: 'boolean' }, only: { type: 'string' } },
});
const [wanderer, idler, bidder] = ['wanderer.js', 'idler.js', 'bidder.js'].map((file) =>
  here('bots', file),
);
console.log(
  `Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0]?.model}`,
);
const wanted = (part) => (flags.only ?? part) === part;
if (wanted('isolates')) {
  await compareSpeed('Fruitbots, two bots that always pass', 'fruitbots', [idler, idler]);
  await compareSpeed('Fruitbots, two bots that move at random', 'fruitbots', [wanderer, wanderer]);
  await compareSpeed('Criss-Cross, two bots that bid at random', 'criss-cross', [bidder, bidder]);
  const example = here('..', 'examples', 'rock-paper-scissors');
  const rock = `${example}/bots/rock.js`;
  await compareSpeed("A user's own game, rock-paper-scissors", example, [rock, rock]);
  if (flags.large) await compareMemory([wanderer, wanderer]);
}
if (wanted('processes')) await compareSandboxes();
if (wanted('ratings')) await measureRatings();
if (wanted('pages')) await measurePages();
if (wanted('viewer')) await measureScrubbing();
if (wanted('ladder')) {
  await compareMatchmaking();
  await measureLadderPages();
}
