// Real workers, whose arena is a stand-in: it makes each result up from the seed, and can be told to
// hang, fail or die. To the queue, a worker that dies leaves all as a killed process would.

import { Hypotheses, LadderRequest } from '@ludus/contracts';
import { MatchWorker } from '@ludus/jobs';
import { createRandom, entrantInSeat } from '@ludus/match';
import { seedAndRotation } from '@ludus/match/node';
import { KINDS } from '../libs/evaluations/src/kinds/index.ts';
import { recordingLogger } from './backends.ts';
import { botFiles } from './files.ts';
import { openCluster } from './stand-ins.ts';

export const never = () => new Promise(() => {});
const TIMEOUT = { kind: 'timeout', message: 'too slow', turn: 1 };

/** The first member is the stronger, and more so with a higher `x`. With `faulty` it forfeits. */
function matchOf({ hashes, parameters }, { seed, rotation }, faulty) {
  const luck = createRandom(seed, rotation);
  const members = hashes.map((_, seat) => entrantInSeat(seat, rotation, hashes.length));
  const failing = (member) => faulty && member === 0;
  const scores = members.map((member) =>
    failing(member) ? -1 : luck() + (member === 0 ? 0.4 : 0) + (parameters[member].x ?? 0) / 4,
  );
  const seats = scores.map((score, seat) => ({
    rank: 1 + scores.filter((other) => other > score).length,
    score,
    fault: failing(members[seat]) ? TIMEOUT : null,
    substitutions: 0,
  }));
  const faults = seats.flatMap(({ fault }, seat) => (fault ? { ...fault, seat } : []));
  const text = Array.from({ length: 40 }, luck).join();
  const replay = { format: 1, turns: [[seed]], cpuMicros: [], faults, substitutions: [] };
  return {
    result: { seed, turns: 1, actionHash: seed.toString(16), chanceHash: '0', seats },
    replay: JSON.stringify({ ...replay, logs: [{ seat: 0, turn: 1, text }] }),
  };
}

/**
 * `before` is awaited ahead of each match, with its `seed`, `hashes`, `signal` and `onMove`, its batch's `seeds`,
 * and the worker's `die` and `quit`. It returns 'fault' to have the match forfeited. A worker that has died or quit is replaced.
 */
function addMortal(cluster, options) {
  const { slots = 2, capabilities, before = () => undefined, check = async () => '' } = options;
  const { queue } = cluster;
  let [dead, ended, onDeath] = [false, undefined, undefined];
  const death = new Promise((resolve) => (onDeath = resolve));
  const link = new Proxy(queue, {
    get:
      (_, method) =>
      (...args) =>
        dead ? Promise.resolve([]) : queue[method](...args),
  });
  const stop = () =>
    (ended ??= Promise.all([consumer.close(), worker.stop()]).then(() =>
      queue.withdraw(worker.name),
    ));
  const quit = () => {
    if (!ended) void stop().then(() => cluster.open && addMortal(cluster, options));
    return never();
  };
  const die = () => {
    if (!dead) cluster.deaths.push(worker.name);
    dead = true;
    onDeath();
    return quit();
  };
  const arena = {
    admitIsolates: async () => undefined,
    admitRandomBot: async () => 'random',
    check,
    async play(range, signal, onMove) {
      const played = [];
      const { first, end, hashes } = range;
      const starts = Array.from({ length: end - first }, (_, offset) =>
        seedAndRotation(range, first + offset, hashes.length),
      );
      const seeds = starts.map(({ seed }) => seed);
      for (const start of starts) {
        const outcome = await before({ ...start, seeds, hashes, signal, onMove, die, quit });
        played.push(matchOf(range, start, outcome === 'fault'));
      }
      return played;
    },
  };
  const worker = new MatchWorker(arena, link, {
    ...{ slots, capabilities, logger: recordingLogger(), heartbeatMs: options.heartbeatMs ?? 40 },
    onDismissed: () => void stop(),
  });
  const consumer = queue.consumeJobs(worker.lane, slots, (job) =>
    Promise.race([worker.handle(job), death]),
  );
  cluster.own({ stop: () => ((cluster.open = false), stop()) });
  return { name: worker.name, stop };
}

const BOTS = ['builtin:random', 'builtin:nearest'];
/** A job is not taken to be stuck before three times the longer of these limits has passed. */
const LIMITS = { moveMs: 1, firstMoveMs: 1 };
const BASE = { game: 'fruitbots', seed: 1, ...LIMITS };

/** The one that is uploaded, and has a parameter. */
export const OWN_BOT = 'zebra';

async function upload(api) {
  const files = botFiles({
    'bot.js': 'function make_move() {}',
    'bot.yaml': 'parameters: { x: [1, 0, 10] }',
  });
  await api.uploadBot({ game: BASE.game, files, settings: { name: OWN_BOT } });
  return OWN_BOT;
}

/** By a kind's noun. Each starts a small evaluation of two bots, and returns its id. */
const STARTS = {
  tournament: async (api, bots, more) =>
    (await api.submit({ ...BASE, bots, matches: 120, ...more })).id,
  async judging(api, [bot, opponent], more) {
    const need = { wins: 10, games: 41 };
    return (await api.judge({ ...BASE, bots: [bot], against: [opponent], need, ...more })).id;
  },
  async list(api, bots, more) {
    const lines = Array.from({ length: 40 }, (_, seed) => JSON.stringify({ bots, seed }));
    const request = { game: BASE.game, ...LIMITS, ...more };
    return (await api.submitList(request, [Buffer.from(lines.join('\n'))])).id;
  },
  async comparison(api, [candidate, baseline], more) {
    const test = Hypotheses.parse({ elo0: 0, elo1: 30 });
    return (await api.compare({ ...BASE, candidate, baseline, test, ...more })).id;
  },
  async tuning(api, _bots, more) {
    const test = Hypotheses.parse({ elo0: 0, elo1: 100 });
    return (await api.tune({ ...BASE, bot: await upload(api), matches: 48, test, ...more })).id;
  },
  async ladder(api, bots) {
    const name = `club-${crypto.randomUUID().slice(0, 8)}`;
    const request = { ...BASE, name, bots, budget: 60, precision: 1 };
    return (await api.ladders.create(LadderRequest.parse(request))).evaluation;
  },
  async build(api) {
    await api.bots.check(BASE.game, await upload(api));
    return (await api.listEvaluations({ limit: 1 })).items[0].id;
  },
};

/** Those that play matches. A new kind is in every suite that goes through these, and fails until it has a start. */
export const PLAYING_KINDS = Object.values(KINDS).filter(({ schedule }) => schedule !== 'none');

/** A job is stuck after four looks without a move. */
export async function openMortalCluster(context, size, schedulers = 1, more = {}) {
  const place = await size.locate();
  const opened = await openCluster(context, place, schedulers, { stuckMs: 300, ...more });
  const cluster = { ...opened, ...place, deaths: [], open: true, expect: context.expect };
  return {
    ...cluster,
    addMortal: (options = {}) => addMortal(cluster, options),
    start: (noun, more) => STARTS[noun](opened.api, BOTS, more),
    startWithOwnBot: async (noun, more) =>
      STARTS[noun](opened.api, [await upload(opened.api), BOTS[1]], more),
    summaryOf: async (id) => (await opened.until(id, 'finished')).summary,
  };
}

/** Its first `honest` matches are sound, and then it forfeits every other one. */
export const addFaulty = (cluster, honest = 0) =>
  cluster.addMortal({ before: ({ seed }) => honest-- <= 0 && seed % 2 === 0 && 'fault' });
