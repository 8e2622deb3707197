// One refit of made-up results, in a process of its own: `refit.js KIND OPPONENTS SAMPLES`.
// It imports TypeScript, so ratings.js bundles it first.

import { duel } from '../libs/evaluations/src/scoring/duel.ts';
import { summarize } from '../libs/evaluations/src/scoring/standings.ts';
import { parseTally } from '../libs/evaluations/src/scoring/tally.ts';
import { createRandom } from '../libs/match/src/random.ts';
import { expectedScore } from '../libs/stats/src/elo.ts';
import { ratePool } from '../libs/stats/src/pool.ts';
import { rateSeated } from '../libs/stats/src/sides.ts';
import { rateTables } from '../libs/stats/src/tables.ts';

const BOTS = 1000;
const [kind, opponents, samples] = [process.argv[2], ...process.argv.slice(3).map(Number)];
const random = createRandom(1, 0);
const strengths = Array.from({ length: BOTS }, () => 800 * random());
const names = strengths.map((_, bot) => `bot${bot}`);

/** About what so many tries at this chance give, without the time that they take. */
function successes(tries, chance) {
  const noise = (random() - 0.5) * Math.sqrt(12 * tries * chance * (1 - chance));
  return Math.max(0, Math.min(tries, Math.round(tries * chance + noise)));
}

/** Samples in which the first bot lost both matches, won one and won both. */
function paired(first, second, chance) {
  const both = successes(samples, chance ** 2);
  const one = successes(samples - both, (2 * chance) / (1 + chance));
  return { first, second, counts: [samples - both - one, 0, one, 0, both] };
}

function seated(first, second, chance) {
  const [home, away] = random() < 0.5 ? [first, second] : [second, first];
  const wins = successes(2 * samples, home === first ? chance : 1 - chance);
  return [2 * samples - wins, wins].map((count, firstPoints) => ({
    count,
    games: [{ first: home, second: away, firstPoints }],
  }));
}

/** As heads-up poker has them: each sample is one win or loss. */
function table(first, second, chance) {
  const length = Math.min(64, samples);
  const each = Math.floor(samples / length);
  const won = Array.from({ length }, () => successes(each, chance));
  const wins = won.reduce((sum, count) => sum + count);
  const losses = each * length - wins;
  const blocks = won.map((count) => ({
    samples: each,
    sums: [String(2 * count), String(2 * (each - count))],
  }));
  const moments = {
    samples: wins + losses,
    sums: [String(2 * wins), String(2 * losses)],
    products: [
      [String(4 * wins), '0'],
      ['0', String(4 * losses)],
    ],
    blocks: { ...blocks },
  };
  const halfPoints = [
    [0, 2 * wins],
    [2 * losses, 0],
  ];
  return { members: [first, second], moments, halfPoints, gamesPerSample: 1 };
}

function tallied(first, second, chance) {
  const { counts } = paired(first, second, chance);
  const [neither, , one, , both] = counts;
  const cells = [neither, 0, one, 0, 0, 0, 0, 0, 0, 0, both, 0, 0, 0, 0, 0];
  const tally = { ...parseTally(null), matches: 2 * samples, counts };
  tally.sides = { played: cells, rated: cells };
  tally.members[0].wins = tally.members[1].losses = one + 2 * both;
  tally.members[1].wins = tally.members[0].losses = one + 2 * neither;
  return { pairing: first * BOTS + second, members: [first, second], tally };
}

const [make, refit] = {
  pairs: [paired, (all) => ratePool(BOTS, all)],
  sides: [seated, (all) => rateSeated(BOTS, all).ratings],
  tables: [table, (all) => rateTables(BOTS, all)],
  summary: [tallied, (all) => summarize('bench', names, all, duel()).standings],
}[kind];

const results = [];
for (let first = 0; first < BOTS; first++) {
  for (let second = first + 1; second < BOTS; second++) {
    if (random() * (BOTS - 1) >= opponents) continue;
    results.push(make(first, second, expectedScore(strengths[first] - strengths[second])));
  }
}
const all = results.flat();
globalThis.gc();

const before = process.cpuUsage();
const ratings = refit(all);
const { user, system } = process.cpuUsage(before);
if (!ratings.every(({ eloLow, eloHigh }) => eloLow < eloHigh))
  throw new Error('a rating has no interval');
console.log(
  JSON.stringify({
    matches: 2 * samples * results.length,
    cpuSeconds: (user + system) / 1e6,
    peakMb: process.resourceUsage().maxRSS / 1024,
  }),
);
