import { CompareRequest, allPages } from '@ludus/contracts';
import { FAULT_KINDS, createRandom } from '@ludus/match';
import { describe, expect, it } from 'vitest';
import { SIZES, openCluster, reportOn } from '#test/stand-ins.ts';

const RESULTS = { win: 'wins', draw: 'draws', loss: 'losses' };

/** Ranks with ties, and now and then a fault. */
function playAtRandom(job) {
  if (job.kind === 'check') return [reportOn(job)];
  const random = createRandom(job.firstSample ?? 0, job.bots.length);
  const below = (count) => Math.floor(random() * count);
  const length =
    job.runs?.flatMap(({ seeds }) => seeds).length ??
    job.samples * (job.rotation === undefined ? job.bots.length : 1);
  const results = Array.from({ length }, (_, seed) => {
    const scores = job.bots.map(() => below(3));
    const seats = scores.map((score) => {
      const kind = FAULT_KINDS[below(30)];
      const rank = 1 + scores.filter((other) => other > score).length;
      return { rank, score, fault: kind ? { kind, turn: 1, message: '' } : null, substitutions: 0 };
    });
    return { seed, turns: 1, actionHash: below(2 ** 30).toString(16), chanceHash: '0', seats };
  });
  const { ticket } = job;
  return [{ kind: 'played', ticket, worker: 'stand-in', results, replays: '', playMs: 1 }];
}

async function listed(api, id, filter, limit = 1000) {
  const matches = [];
  for await (const page of allPages((query) => api.listMatches(id, { ...filter, ...query, limit })))
    matches.push(...page);
  return matches;
}

/** The filters as the API describes them, read off a match's seats. */
function fits({ seats, pairing }, filter) {
  const { bot, opponent, result, fault, lostBy, faults } = filter;
  const isRival = (seat) => (opponent ? seat.bot === opponent : seat.bot !== bot);
  const lead = { win: 1, draw: 0, loss: -1 }[result];
  const fitting = (own) =>
    own.bot === (bot ?? own.bot) &&
    (!fault || (fault === 'any' ? own.fault : own.fault?.kind === fault)) &&
    (!result || seats.some((seat) => isRival(seat) && Math.sign(seat.rank - own.rank) === lead));
  return (
    seats.some(fitting) &&
    pairing === (filter.pairing ?? pairing) &&
    (!opponent || seats.some(isRival)) &&
    (!lostBy || seats.some((seat) => seat.bot === lostBy && seat.rank > 1)) &&
    (!faults || seats.some((seat) => seat.fault))
  );
}

async function expectFiltersToHold(api, id, names) {
  const all = await listed(api, id, {});
  const random = createRandom(1, all.length);
  const maybe = (values, chance) =>
    random() < chance ? values[Math.floor(random() * values.length)] : undefined;
  let found = 0;
  for (let run = 0; run < 25; run++) {
    const bot = maybe(names, 0.75);
    const filter = {
      bot,
      opponent: maybe(
        names.filter((name) => name !== bot),
        0.4,
      ),
      result: bot && maybe(Object.keys(RESULTS), 0.6),
      fault: maybe(['any', 'any', ...FAULT_KINDS], 0.4),
      pairing: maybe([0, 1, 2], 0.15),
      lostBy: maybe(names, 0.2),
      faults: maybe([true], 0.2),
    };
    const wanted = all.filter((match) => fits(match, filter));
    const pageSize = Math.ceil((wanted.length + 1) / 3);
    expect(await listed(api, id, filter, pageSize), JSON.stringify(filter)).toEqual(wanted);
    found += Number(wanted.length > 0);
  }
  expect(found).toBeGreaterThan(12);
}

/** With two seats, each of the summary's figures is the length of a list. */
async function expectCountsToAgree(api, { id, summary }) {
  const count = async (filter) => (await listed(api, id, { ...filter, counted: true })).length;
  expect(await count({})).toBe(summary.matches);
  for (const { bot, opponent, faults, ...row } of [...summary.standings, ...summary.crossTable]) {
    for (const [result, key] of Object.entries(RESULTS))
      expect(await count({ bot, opponent, result }), `${bot} ${result}`).toBe(row[key]);
    if (faults) expect(await count({ bot, fault: 'crash' })).toBeLessThanOrEqual(faults.crash);
  }
}

describe.each(SIZES)('on $name', ({ available, locate }) => {
  const test = it.runIf(available);

  async function open(context) {
    const cluster = await openCluster(context, await locate());
    const runners = ['isolate', 'bubblewrap:javascript'];
    await cluster.addWorker({ runners, work: playAtRandom });
    async function upload(game, name, settings = {}) {
      const files = [{ path: 'bot.js', bytes: Buffer.from(`// ${name}`) }];
      await cluster.api.uploadBot({ game, files, settings: { name, ...settings } });
      return name;
    }
    return { ...cluster, upload };
  }

  test('filters a tournament with a one-sided bot, and a list with self-play', async (context) => {
    const { api, upload, submit, until } = await open(context);
    const game = 'criss-cross';
    const bots = [
      await upload(game, 'a'),
      await upload(game, 'b', { seats: '2' }),
      await upload(game, 'c'),
    ];
    const tournament = await until(await submit(280, { game, bots }), 'finished');
    await expectFiltersToHold(api, tournament.id, bots);
    await expectCountsToAgree(api, tournament);
    await expect(api.listMatches(tournament.id, { result: 'win', limit: 1 })).rejects.toThrow(
      'name the bot',
    );

    const seatings = ['aa', 'ac', 'ca'].map(
      (pair) => `${JSON.stringify({ bots: [...pair], seed: 1 })}\n`,
    );
    const { id } = await api.submitList({ game }, [Buffer.from(seatings.join('').repeat(12))]);
    await expectCountsToAgree(api, await until(id, 'finished'));
  });

  test('filters tables at which a bot may have two seats', async (context) => {
    const { api, upload, submit, until } = await open(context);
    const bots = [await upload('uno', 'a'), await upload('uno', 'b'), await upload('uno', 'c')];
    // Enough marks that they are read in several parts.
    const { id } = await until(await submit(480, { game: 'uno', bots, seats: 4 }), 'finished');
    await expectFiltersToHold(api, id, bots);
  });

  test('leaves out what a comparison played after its verdict', async (context) => {
    const { api, addWorker, until } = await openCluster(context, await locate());
    await addWorker();
    const bots = { candidate: 'builtin:random', baseline: 'builtin:nearest' };
    const { id } = await api.compare(CompareRequest.parse({ game: 'fruitbots', ...bots }));
    const comparison = await until(id, 'finished');
    expect(comparison.played).toBeGreaterThan(comparison.summary.matches);
    expect(await listed(api, id, {})).toHaveLength(comparison.played);
    await expectCountsToAgree(api, comparison);
  });
});
