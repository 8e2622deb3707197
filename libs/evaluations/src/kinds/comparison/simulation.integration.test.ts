// Comparisons between bots of known strength, through the real scheduler, recorder and store. Only the
// workers are made up. They keep a clock of their own, by which a loss takes three times as long as a win.
// With LUDUS_TEST_DEEP=1 this prints the table in docs/guides/compare.md.

import { recordingLogger } from '#test/backends.ts';
import { Hypotheses, readQuotas } from '@ludus/contracts';
import { createStoredApi } from '@ludus/ludus';
import { createRandom, entrantInSeat, sampleSeed } from '@ludus/match';
import { Scheduler, recordReports } from '@ludus/scheduling';
import { scaleOf, sequentialTest } from '@ludus/stats';
import { Store } from '@ludus/store';
import { expect, onTestFinished, test } from 'vitest';
import { abilitiesOf } from '../../../../jobs/src/match-worker.ts';
import { createContext } from '../../context.ts';
import { Kinds } from '../index.ts';

const DEEP = Boolean(process.env.LUDUS_TEST_DEEP);
const LOGITS_PER_ELO = Math.LN10 / 400;

/** Ranks by strength plus Gumbel noise, which is the Elo model between any two seats. */
function playMatch({ bots }, { elos, drawShare = 0, alikeShare = 0 }, seed, rotation) {
  const seated = bots.map((_, seat) => bots[entrantInSeat(seat, rotation, bots.length)].name);
  // On such a board the same bot wins from every seat, and the candidate's losses are all alike.
  const fated = createRandom(seed, -2)() < alikeShare;
  const random = createRandom(
    seed,
    [...bots[0].name, ...bots[1].name].reduce(
      (sum, letter) => sum * 31 + letter.charCodeAt(0),
      fated ? 0 : rotation,
    ) % 1e9,
  );
  const noise = bots.map(() => -Math.log(-Math.log(random())));
  const forms = seated.map(
    (name, seat) =>
      LOGITS_PER_ELO * elos[name] +
      noise[fated ? entrantInSeat(seat, rotation, bots.length) : seat],
  );
  // A drawish board is so in every rotation and pairing, which ties a seed's matches together.
  const drawn = createRandom(seed, -1)() < drawShare;
  const ranks = forms.map((own) => (drawn ? 1 : 1 + forms.filter((other) => other > own).length));
  const seats = ranks.map((rank) => ({ rank, score: 0, fault: null, substitutions: 0 }));
  const own = ranks[seated.indexOf(bots[0].name)];
  const chanceHash = fated && own > 1 ? '0' : seed.toString(16);
  const result = { seed, turns: 1, actionHash: '0', chanceHash, seats };
  return { result, halfPoints: drawn ? 1 : own === 1 ? 2 : 0 };
}

async function openSimulation({ elos, slots, winMs, drawShare, alikeShare, ...request }) {
  const store = await Store.open('memory');
  onTestFinished(() => store.close());
  let [waiting, playing, now] = [[], [], 0];
  const queue = {
    workers: async () => [{ name: 'simulated', slots, ...abilitiesOf(['isolate']) }],
    addJobs: async (jobs) => waiting.push(...jobs),
    trace: async (_, tickets) => tickets.map(() => ({ state: 'active', claim: undefined })),
    heldJobs: async () => [],
    removeJobs: async () => undefined,
    signal: async ({ kind }) => kind === 'cancelled' && ([waiting, playing] = [[], []]),
    onSignal: () => () => undefined,
    tellOfChange: async () => undefined,
    onChange: () => () => undefined,
  };
  const api = createStoredApi(createContext(store, queue, readQuotas({})));
  const scheduler = new Scheduler(store, queue, new Kinds(), {
    logger: recordingLogger(),
    exposed: false,
    leaseMs: 1e9,
  });
  await scheduler.stop();

  function begin(job) {
    const sender = { ticket: job.ticket, worker: 'simulated' };
    if (job.kind === 'check')
      return {
        endsAt: now,
        played: [],
        report: { ...sender, kind: 'checked', problem: null, checks: [] },
      };
    const played = Array.from({ length: job.samples }, (_, offset) =>
      job.bots.map((_, rotation) =>
        playMatch(
          job,
          { elos, drawShare, alikeShare },
          sampleSeed(job.seed, job.firstSample + offset),
          rotation,
        ),
      ),
    );
    const playMs = played.flat().reduce((sum, { halfPoints }) => sum + winMs * (3 - halfPoints), 0);
    const results = played.flat().map(({ result }) => result);
    return {
      endsAt: now + playMs,
      played,
      report: { ...sender, kind: 'played', results, replays: '', playMs },
    };
  }

  /** The comparison, and the samples in the order of their arrival. */
  return async (seed) => {
    const [candidate, baseline, ...against] = Object.keys(elos).map((name) => ({
      bot: 'builtin:random',
      name,
    }));
    const test = Hypotheses.parse(request.test ?? {});
    const { id } = await api.compare({
      game: 'uno',
      ...request,
      test,
      candidate,
      baseline,
      against,
      seed,
      fresh: true,
    });
    const arrived = [];
    for (;;) {
      await scheduler.tick();
      playing.push(...waiting.splice(0, slots - playing.length).map(begin));
      const next = playing.sort((one, other) => one.endsAt - other.endsAt).shift();
      if (!next) break;
      now = next.endsAt;
      arrived.push(...next.played);
      await recordReports(store, queue, new Kinds(), [next.report]);
    }
    await api.cancel(id);
    const { summary } = await api.getEvaluation(id);
    await api.deleteEvaluation(id);
    return { ...summary.comparison, arrived, test };
  };
}

async function simulate(runs, setting) {
  const compare = await openSimulation(setting);
  const results = [];
  for (let seed = 1; seed <= runs; seed++) results.push(await compare(seed));
  const shareOf = (holds) => results.filter(holds).length / runs;
  return {
    results,
    shareOf,
    matches: results.reduce((sum, { matches }) => sum + matches, 0) / runs,
  };
}

function show(...cells) {
  const texts = cells.map((cell) => (cell < 1 ? `${(100 * cell).toFixed(1)}%` : cell));
  if (DEEP) console.log(texts.join(' | '));
}

const samplingError = (share, runs) => 2.5 * Math.sqrt((share * (1 - share)) / runs);

const TWO = { slots: 8, winMs: 10 };
const EQUAL = { candidate: 0, baseline: 0 };
const POOL = { weak: -100, even: 0, strong: 150 };
const LOGISTIC = { model: 'logistic', elo1: DEEP ? 35 : 100 };
const COPYING = { test: LOGISTIC, alikeShare: 0.8 };
const NORMALIZED = { elo1: 20 };
/** Without draws, a lead of one Elo is one of normalized Elo, to within a few per cent. */
const leading = ({ elo1 }) => ({ candidate: elo1, baseline: 0 });
const [SOME, MANY] = [400, DEEP ? 1000 : 25];
/** A plain run has time for the first few cases only. */
const firstOf = (count, cases) => (DEEP ? cases : cases.slice(0, count));

test.each(
  firstOf(4, [
    ['equal, logistic', MANY, 'stronger', { elos: EQUAL, test: LOGISTIC }],
    ['leading, logistic', MANY, 'not-stronger', { elos: leading(LOGISTIC), test: LOGISTIC }],
    ['equal, most losses copies', MANY, 'stronger', { elos: EQUAL, ...COPYING }],
    ['leading, most losses copies', MANY, 'not-stronger', { elos: leading(LOGISTIC), ...COPYING }],
    ['equal, with draws', SOME, 'stronger', { elos: EQUAL, test: NORMALIZED, drawShare: 0.4 }],
    ['leading, normalized', SOME, 'not-stronger', { elos: leading(NORMALIZED), test: NORMALIZED }],
    ['equal, four seats', SOME, 'stronger', { elos: EQUAL, test: LOGISTIC, seats: 4 }],
    [
      'equal, three opponents',
      SOME,
      'stronger',
      { elos: { ...EQUAL, ...POOL }, test: { elo1: 50 } },
    ],
  ]),
)(
  'wrong verdicts stay within alpha and beta: %s',
  { timeout: 3e6 },
  async (name, runs, wrong, setting) => {
    const { results, shareOf, matches } = await simulate(runs, { ...TWO, ...setting });
    const copies = results.reduce((sum, each) => sum + each.copies, 0) / runs;
    // At most half of the matches are lost.
    expect(copies > matches / 4).toBe(setting.alikeShare !== undefined);
    const share = shareOf(({ verdict }) => verdict === wrong);
    show(name, runs, Math.round(matches), share);
    expect(share).toBeLessThanOrEqual(0.05 + samplingError(0.05, runs));
    expect(shareOf(({ verdict }) => verdict === 'inconclusive')).toBe(0);
  },
);

test(
  'the order matters: counted as they arrive, the same results favour the quick winner',
  { timeout: 3e6 },
  async () => {
    const runs = DEEP ? 300 : 8;
    const { shareOf, matches } = await simulate(runs, {
      elos: EQUAL,
      test: { ...LOGISTIC, elo1: 100 },
      slots: 64,
      winMs: 5000,
    });
    const passesOnArrival = ({ arrived, test }) => {
      const counts = [0, 0, 0, 0, 0];
      for (const [one, other] of arrived) {
        counts[one.halfPoints + other.halfPoints]++;
        const { decision } = sequentialTest(counts, scaleOf(5, 2), test);
        if (decision !== 'continue') return decision === 'H1';
      }
      return false;
    };
    const [inOrder, onArrival] = [
      shareOf(({ verdict }) => verdict === 'stronger'),
      shareOf(passesOnArrival),
    ];
    show(
      'equal, 64 pairs at a time: in order, on arrival',
      runs,
      Math.round(matches),
      inOrder,
      onArrival,
    );
    expect(inOrder).toBeLessThanOrEqual(0.05 + samplingError(0.05, runs));
    expect(onArrival).toBeGreaterThan(0.5);
  },
);

test.each(
  firstOf(1, [
    ['a lead of 50', { elos: { candidate: 50, baseline: 0 } }, 50],
    ['equal, with draws', { elos: EQUAL, drawShare: 0.4 }, 0],
    ['a lead of 50, four seats', { elos: { candidate: 50, baseline: 0 }, seats: 4 }, 50],
    ['equal, three opponents', { elos: { ...EQUAL, ...POOL }, maxMatches: 600 }, 0],
  ]),
)(
  'at a fixed length, intervals cover the truth: %s',
  { timeout: 3e6 },
  async (name, setting, truth) => {
    const runs = DEEP ? 1000 : 100;
    const endless = { elo1: 0.001, alpha: 1e-9, beta: 1e-9 };
    const { shareOf, matches } = await simulate(runs, {
      slots: 2,
      winMs: 1,
      maxMatches: 400,
      test: endless,
      ...setting,
    });
    const covers = ({ eloLow, eloHigh }) => eloLow <= truth && truth <= eloHigh;
    const shares = [shareOf(covers)];
    if (setting.elos.weak) shares.push(shareOf(({ opponents }) => opponents.every(covers)));
    show(name, runs, matches, ...shares);
    for (const share of shares)
      expect(Math.abs(share - 0.95)).toBeLessThanOrEqual(DEEP ? 0.02 : samplingError(0.05, runs));
  },
);
