import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advanceLeads, allot, shareOf } from './allotment.ts';
import { HEAD_START_MS, divide } from './division.ts';
import { recallsIn } from './giving-way.ts';

const NOW = 10_000_000;
const laneOf = (slots) => ({ name: 'lane', runners: [], slots, widest: slots });

function jobOf(name, ageMs, more = {}) {
  const since = NOW - ageMs;
  const ticket = { evaluation: 'any', lease: name, attempt: 1 };
  const job = { ticket, lane: 'lane', issuedAt: since, since, width: 1, gaveWayTo: [] };
  return { ...job, place: 'playing', worker: 'one', urgent: false, sampleMs: 0, ...more };
}
const queued = (name, more) => jobOf(name, 2000, { place: 'queued', ...more });

const bidOf = (owner, jobs, { wants = 100, key = owner, hostsMembers = false } = {}) => ({
  ...{ key, owner, jobs, hostsMembers },
  wants: new Map([['lane', wants]]),
});

/** The first bid's owner has had the slots until now. */
function allotted(slots, bids, spent = []) {
  const leads = new Map([[JSON.stringify(['lane', bids[0].owner]), HEAD_START_MS.owner]]);
  return allot(laneOf(slots), bids, leads, new Set(spent), NOW);
}
const recalled = (...args) => recallsIn(allotted(...args), NOW).map(({ job }) => job.ticket.lease);

describe('dividing slots', () => {
  it('wastes none, and leaves nobody who wants more two behind another', () => {
    const contender = fc.record({ wants: fc.nat(40), leadMs: fc.integer() });
    fc.assert(
      fc.property(fc.nat(100), fc.array(contender), (slots, contenders) => {
        const parts = [...divide(slots, contenders)];
        const sum = (numbers) => numbers.reduce((all, each) => all + each, 0);
        const wanted = sum(contenders.map(({ wants }) => wants));
        expect(sum(parts.map(([, part]) => part))).toBe(Math.min(slots, wanted));
        const most = Math.max(...parts.map(([, part]) => part));
        for (const [{ wants }, part] of parts) {
          expect(part).toBeLessThanOrEqual(wants);
          if (part < wants) expect(part).toBeGreaterThanOrEqual(most - 1);
        }
      }),
    );
  });

  it('gives three evaluations of one owner no more than one of another', () => {
    const bids = [...['a', 'b', 'c'].map((key) => bidOf('ada', [], { key })), bidOf('bob', [])];
    const allotment = allotted(12, bids);
    expect(bids.map((bid) => shareOf(allotment, bid).slots)).toEqual([2, 2, 2, 6]);
  });

  it("lets an owner's bids add to their long jobs just what fills the owner's share", () => {
    const bid = fc.record({ held: fc.nat(4), more: fc.nat(6), leadMs: fc.nat(50) });
    fc.assert(
      fc.property(
        fc.integer({ min: 1, max: 15 }),
        fc.array(bid, { minLength: 1 }),
        (half, drawn) => {
          const bids = drawn.map(({ held, more }, index) =>
            bidOf('ada', Array(held).fill(jobOf('long', 9000)), {
              key: `${index}`,
              wants: held + more,
            }),
          );
          const leads = new Map(
            drawn.map(({ leadMs }, index) => [JSON.stringify(['lane', 'ada', `${index}`]), leadMs]),
          );
          const allotment = allot(
            laneOf(2 * half),
            [...bids, bidOf('bob', [])],
            leads,
            new Set(),
            NOW,
          );
          const sum = (count) => bids.reduce((all, each) => all + count(each), 0);
          const share = Math.min(
            half,
            sum(({ wants }) => wants.get('lane')),
          );
          expect(sum((each) => Math.max(each.jobs.length, shareOf(allotment, each).slots))).toBe(
            Math.max(
              share,
              sum(({ jobs }) => jobs.length),
            ),
          );
        },
      ),
      { numRuns: 2000 },
    );
  });

  it('gives none to an owner whose time is spent, even alone', () => {
    const bid = bidOf('ada', []);
    expect(shareOf(allotted(4, [bid], ['ada']), bid).slots).toBe(0);
  });

  it('passes on a turn that is not used', () => {
    const bids = [bidOf('ada', []), bidOf('idle', [])];
    const first = allotted(1, bids);
    const leads = advanceLeads(new Map(), [first], { from: NOW - 6000, now: NOW, ageMs: 6000 });
    const second = allot(laneOf(1), bids, leads, new Set(), NOW);
    expect([first, second].map((each) => shareOf(each, bids[0]).slots)).toEqual([0, 1]);
  });

  it("keeps a bid's turn while a sibling has the slot", () => {
    const leadKey = (key) => JSON.stringify(['lane', 'ada', key]);
    const waiting = bidOf('ada', [], { key: 'waiting' });
    const bidsWith = (jobs) => [bidOf('ada', jobs, { key: 'holder' }), waiting, bidOf('bob', [])];
    const before = new Map([[leadKey('holder'), 100]]);
    const blocked = allot(laneOf(2), bidsWith([jobOf('batch', 600)]), before, new Set(), NOW);
    const after = advanceLeads(before, [blocked], { from: NOW - 1000, now: NOW, ageMs: 0 });
    const freed = allot(laneOf(2), bidsWith([]), after, new Set(), NOW);
    expect([blocked, freed].map((each) => shareOf(each, waiting).slots)).toEqual([0, 1]);
    expect([after.get(leadKey('holder')), after.get(leadKey('waiting'))]).toEqual([700, undefined]);
  });
});

describe('giving way', () => {
  const sleepers = [jobOf('old', 60_000), jobOf('middle', 50_000), jobOf('young', 40_000)];

  it('takes the youngest job, for each job that waits, and the spares before that one', () => {
    const spare = jobOf('spare', 30_000, { place: 'queued' });
    const bids = [bidOf('ada', [...sleepers, spare]), bidOf('bob', [queued('two')], { wants: 1 })];
    expect(recalled(3, bids)).toEqual(['young', 'spare']);
  });

  it.each([
    ['a share that goes unused', [bidOf('ada', sleepers), bidOf('bob', [])]],
    [
      "the owner's other work",
      [bidOf('ada', sleepers), bidOf('ada', [queued('two')], { key: 'b' })],
    ],
    [
      'the odd slot',
      [bidOf('ada', sleepers.slice(1)), bidOf('bob', [jobOf('one', 9000), queued('two')])],
    ],
  ])('throws nothing away for %s', (_, bids) => {
    expect(recalled(3, bids)).toEqual([]);
  });

  it("spares an owner's oldest job while a younger one is not yet long", () => {
    const after = (ageMs) =>
      recalled(2, [
        bidOf('ada', [jobOf('old', 150_000), jobOf('young', ageMs)]),
        bidOf('bob', [queued('two')]),
      ]);
    expect([after(3999), after(4000)]).toEqual([[], ['young']]);
  });

  it("lets a job's turn grow against one rival's new work, and not against another's", () => {
    const gaveWayTo = ['bob', 'bob', 'bob'];
    const holder = (ageMs) => bidOf('ada', [jobOf('long', ageMs, { gaveWayTo })]);
    const against = (rival, ageMs) => recalled(1, [holder(ageMs), bidOf(rival, [queued('new')])]);
    expect([against('bob', 31_999), against('bob', 32_000)]).toEqual([[], ['long']]);
    expect([against('eve', 19_999), against('eve', 20_000)]).toEqual([[], ['long']]);
  });

  it("takes a spare out of the way of one who is owed a slot, before any job's turn is over", () => {
    const spare = jobOf('spare', 3000, { place: 'queued' });
    const bids = [bidOf('ada', [jobOf('playing', 3000), spare]), bidOf('bob', [queued('two')])];
    expect(recalled(1, bids)).toEqual(['spare']);
  });

  it("leaves an owner's only job its turn beside another's wide one", () => {
    const wide = jobOf('wide', 3000, { place: 'held', width: 2 });
    const after = (ageMs) =>
      recalled(2, [bidOf('ada', [jobOf('only', ageMs)]), bidOf('bob', [wide])]);
    expect([after(19_000), after(20_000)]).toEqual([[], ['only']]);
  });

  it.each([1, 6, 40])('frees a whole worker within 8 s for a new bid, after %i cuts', (cuts) => {
    const after = (ageMs) => {
      const wide = jobOf('wide', ageMs, { width: 2, gaveWayTo: Array(cuts).fill('bob') });
      const bids = [bidOf('ada', [wide]), bidOf('bob', [jobOf('two', 2000, { place: 'held' })])];
      return recallsIn(allotted(2, bids), NOW).map(({ pauseMs }) => pauseMs);
    };
    expect([after(7999), after(8000)]).toEqual([[], [8000]]);
  });

  it("makes members' bots in an admin's evaluation give way to another of the admins'", () => {
    const other = bidOf('', [queued('two')], { key: 'other', wants: 1 });
    const ladder = (hostsMembers) => bidOf('', sleepers, { key: 'ladder', hostsMembers });
    expect(recalled(3, [ladder(true), other])).toEqual(['young']);
    expect(recalled(3, [ladder(false), other])).toEqual([]);
  });

  it('gives a job of a judging that was cut short another turn, beside one that never ends', () => {
    const again = queued('slow', { urgent: true, gaveWayTo: [''] });
    const after = (ageMs) =>
      recalled(1, [bidOf('', [jobOf('sleeper', ageMs), again], { hostsMembers: true })]);
    expect([after(31_000), after(32_000)]).toEqual([[], ['sleeper']]);
  });

  it('clears a worker that holds a job back for one that is played alone', () => {
    const lane = { ...laneOf(8), widest: 2 };
    const held = jobOf('held', 3000, { place: 'held' });
    const going = (worker) => {
      const alone = jobOf('alone', 9000, { width: Infinity, worker });
      const bids = [bidOf('ada', [alone]), bidOf('bob', [held])];
      return recallsIn(allot(lane, bids, new Map(), new Set(), NOW), NOW);
    };
    expect(going('one')).toMatchObject([{ job: { ticket: { lease: 'alone' } }, pauseMs: 4000 }]);
    expect(going('another')).toEqual([]);
  });
});

/** Each bid has matches of one length, comes at its time, and has an owner to itself unless it names one. Returns how long each one took, and what was thrown away. */
function simulate(slots, work, endMs, stepMs = 500) {
  const states = work.map((each, index) => ({
    ...each,
    name: `${index}`,
    jobs: [],
    back: [],
    sampleMs: 0,
  }));
  const queue = [];
  const drop = (job) => {
    for (const list of [queue, job.state.jobs]) list.splice(list.indexOf(job), 1);
  };
  let [leads, cuts, lostMs] = [new Map(), 0, 0];
  const isOver = () => states.every(({ matches }) => matches === 0 || matches === Infinity);
  for (let now = 0; now < endMs && !isOver(); now += stepMs) {
    for (const job of queue.filter(({ place }) => place === 'playing')) {
      if (now - job.since < job.state.matchMs) continue;
      drop(job);
      job.state.sampleMs = job.state.matchMs;
      if (--job.state.matches === 0) job.state.tookMs = now - job.state.at;
    }
    const active = states.filter(({ at, matches }) => at <= now && matches > 0);
    const bids = active.map(({ name, owner = name, jobs, matches }) =>
      bidOf(owner, jobs, { wants: matches, key: `of ${name}` }),
    );
    const allotment = allot(laneOf(slots), bids, leads, new Set(), now);
    leads = advanceLeads(leads, [allotment], { from: now - stepMs, now, ageMs: stepMs });
    for (const { job, rival } of recallsIn(allotment, now)) {
      drop(queue.find(({ ticket }) => ticket === job.ticket));
      if (rival) [cuts, lostMs] = [cuts + 1, lostMs + now - job.since];
      job.state.back.unshift([...job.gaveWayTo, ...(rival ? [rival] : [])]);
    }
    for (const [index, state] of active.entries())
      while (state.jobs.length < Math.min(state.matches, shareOf(allotment, bids[index]).slots)) {
        const gaveWayTo = state.back.shift() ?? [];
        const job = queued('', { state, issuedAt: now, gaveWayTo, sampleMs: state.sampleMs });
        for (const list of [queue, state.jobs]) list.push(job);
      }
    for (const [index, job] of queue.entries())
      if (job.place === 'queued')
        Object.assign(job, { since: now, place: index < slots ? 'playing' : 'queued' });
  }
  return { tookMs: states.map(({ tookMs }) => tookMs ?? Infinity), cuts, lostMs };
}

describe.each([1, 2, 5])('a simulated cluster of %i slots', (slots) => {
  const sleeper = { at: 0, matchMs: Infinity, matches: Infinity };

  it.each([Infinity, 19_000, 3500])(
    'serves a newcomer within 30 s, beside matches of %d ms',
    (matchMs) => {
      for (const [at, hogAt] of [
        [0, 0],
        [0, 500],
        [1000, 0],
        [20_000, 0],
        [300_000, 0],
      ]) {
        const owners = [
          { ...sleeper, at: hogAt, matchMs },
          { at, matchMs: 1000, matches: 3 },
        ];
        expect(simulate(slots, owners, at + 30_000).tookMs[1]).toBeLessThan(27_000);
      }
    },
  );

  it('serves a newcomer first, beside eight sleepers who have had their turns', () => {
    const owners = [{ at: 300_000, matchMs: 500, matches: 2 }, ...Array(8).fill(sleeper)];
    expect(simulate(slots, owners, 330_000).tookMs[0]).toBeLessThan(25_000);
  });

  const classOf = (gapMs, work) =>
    Array.from({ length: 8 }, (_, index) => ({ at: index * gapMs, ...work }));

  it.each([0, 1000, 7000])("throws away none of a class's builds, %i ms apart", (gapMs) => {
    const { tookMs, cuts } = simulate(
      slots,
      classOf(gapMs, { matchMs: 15_000, matches: 1 }),
      200_000,
    );
    expect([cuts, tookMs.every(Number.isFinite)]).toEqual([0, true]);
  });

  it("cuts a class's long matches short once for each member at most", () => {
    const { tookMs, cuts } = simulate(slots, classOf(1000, { matchMs: 90_000, matches: 1 }), 1e6);
    expect(cuts).toBeLessThan(8);
    expect(Math.max(...tookMs)).toBeLessThan(1.4 * Math.ceil(8 / slots) * 90_000);
  });

  it.each([30_000, 150_000])(
    'throws little away of a class whose samples take %i ms',
    (matchMs) => {
      const { tookMs, lostMs } = simulate(
        slots,
        classOf(1000, { matchMs, matches: 6 }),
        1e7,
        matchMs / 15,
      );
      expect(tookMs.every(Number.isFinite)).toBe(true);
      expect(lostMs).toBeLessThan(0.2 * 8 * 6 * matchMs);
    },
  );

  it.each([
    ['a sleeper', sleeper],
    ['an endless stream of quick matches', { at: 0, matchMs: 500, matches: Infinity }],
  ])('finishes a long match beside %s', (_, rival) => {
    const owners = [{ at: 5000, matchMs: 120_000, matches: 1 }, rival];
    expect(simulate(slots, owners, 3_600_000).tookMs[0]).toBeLessThan(6 * 120_000);
  });
});

describe("one owner's bids, beside a rival", () => {
  const rival = { at: 0, matchMs: 1000, matches: Infinity };
  const adas = (matchMs, matches) => ({ owner: 'ada', at: 0, matchMs, matches });

  it.each([
    [4, 2],
    [8, 4],
  ])('share what a long match leaves of half of %i slots', (slots, count) => {
    const quick = Array(count).fill(adas(1000, 90));
    const { tookMs, cuts } = simulate(slots, [rival, adas(600_000, Infinity), ...quick], 600_000);
    const evenMs = (count * 90_000) / (slots / 2 - 1);
    expect(Math.max(...tookMs.slice(2))).toBeLessThan(1.2 * evenMs);
    expect(cuts).toBe(0);
  });

  it('have equal time on one slot, however long their matches are', () => {
    const { tookMs } = simulate(2, [rival, adas(30_000, Infinity), adas(1000, 120)], 900_000);
    expect(tookMs[2]).toBeGreaterThan(200_000);
    expect(tookMs[2]).toBeLessThan(280_000);
  });
});
