// Stores a resting ladder in which all bots have met, with a full history: `ladder-fill.js LOCATION`.
// It has sums for a million matches but no results, so a request that needed them would show it.
// It imports TypeScript, so serving.js bundles it first.

import { createContext } from '../libs/evaluations/src/context.ts';
import { Kinds } from '../libs/evaluations/src/kinds/index.ts';
import { duel } from '../libs/evaluations/src/scoring/duel.ts';
import { insertPairings } from '../test/pairings.ts';
import { LadderRequest } from '../libs/contracts/src/ladders.ts';
import { readQuotas } from '../libs/contracts/src/quotas.ts';
import { activate, saveEntries } from '../libs/evaluations/src/kinds/ladder/membership.ts';
import { MAX_HISTORY_POINTS } from '../libs/evaluations/src/kinds/ladder/ratings.ts';
import { Roster } from '../libs/evaluations/src/kinds/ladder/roster.ts';
import { addSample } from '../libs/evaluations/src/scoring/scoring.ts';
import { parseTally } from '../libs/evaluations/src/scoring/tally.ts';
import { refreshSummary } from '../libs/evaluations/src/summary.ts';
import { createStoredApi } from '../libs/ludus/src/stored-api.ts';
import { createRandom } from '../libs/match/src/random.ts';
import { openQueue } from '../libs/queue/src/index.ts';
import { expectedScore } from '../libs/stats/src/elo.ts';
import { Store } from '../libs/store/src/store.ts';

const [BOTS, SAMPLES] = [200, 26];
const random = createRandom(1, 0);

function tallyOf([first, second]) {
  const tally = parseTally(null);
  for (let sample = 0; sample < SAMPLES; sample++) {
    const matches = [0, 1].map((rotation) => {
      const winner = (rotation + Number(random() > expectedScore(4 * (first - second)))) % 2;
      const seats = [0, 1].map((seat) => ({
        rank: seat === winner ? 1 : 2,
        ...{ score: 0, fault: null, substitutions: 0 },
      }));
      return { rotation, seats };
    });
    addSample(duel(), tally, sample, matches);
  }
  return JSON.stringify(tally);
}

async function addMatches(store, evaluation) {
  const roster = new Roster(evaluation);
  for (const member of roster.state.members) activate(roster, member);
  await saveEntries(store, roster);
  const entrants = [...roster.state.members.keys()];
  const pairs = entrants.flatMap((one) => entrants.slice(one + 1).map((other) => [one, other]));
  await insertPairings(store, evaluation.number, pairs, SAMPLES);
  for (const pairing of await store.pairings.all(evaluation.number))
    await store.pairings.update(pairing, { nextSample: SAMPLES, tally: tallyOf(pairing.members) });
  const played = 2 * SAMPLES * pairs.length;
  await store.evaluations.update(evaluation.number, {
    played,
    planned: played,
    status: 'finished',
  });
}

async function addHistory(store, { number }) {
  const [last] = await store.ladders.history(number);
  for (let point = 1; point < MAX_HISTORY_POINTS; point++) {
    const matches = Math.round((point * last.matches) / MAX_HISTORY_POINTS);
    await store.ladders.savePoint({ ...last, matches });
  }
}

async function fill(location) {
  const store = await Store.open(location);
  const queue = await openQueue(undefined, console);
  const api = createStoredApi(createContext(store, queue, readQuotas({})));
  const bots = Array.from({ length: BOTS }, (_, bot) => `bot-${bot}`);
  for (const name of bots) {
    const files = [{ path: 'bot.js', bytes: Buffer.from(`function make_move() {} // ${name}`) }];
    await api.uploadBot({ game: 'fruitbots', files, settings: { name } });
  }
  const request = LadderRequest.parse({ name: 'large', game: 'fruitbots', bots });
  const { evaluation: id } = await api.ladders.create(request);
  await new Kinds().change(store, id, addMatches);
  await refreshSummary(store, await new Kinds().get(store, id));
  await store.withEvaluation(id, addHistory);
  await Promise.all([queue.close(), store.close()]);
}

void fill(JSON.parse(process.argv[2]));
