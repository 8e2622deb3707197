import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { advanceLeads, allot, shareOf } from './allotment.ts';
import { FIRST_TURN_MS } from './bids.ts';
import { divide } from './division.ts';
import { recallsIn } from './giving-way.ts';

const NOW = 10_000_000;
const laneOf = (slots) => ({ name: 'lane', runners: [], slots, widest: slots });

function jobOf(name, ageMs, more = {}) {
  const since = NOW - ageMs;
  const ticket = { evaluation: 'any', lease: name, attempt: 1 };
  const job = { ticket, lane: 'lane', issuedAt: since, since, width: 1, gaveWayTo: [] };
  return { ...job, place: 'playing', worker: 'one', urgent: false, ...more };
}
const queued = (name, more) => jobOf(name, 2000, { place: 'queued', ...more });

const bidOf = (owner, jobs, { wants = 100, key = owner, hostsMembers = false } = {}) => ({
  ...{ key, owner, jobs, hostsMembers },
  wants: new Map([['lane', wants]]),
});

/** The first bid's owner has had the slots until now. */
function allotted(slots, bids, spent = []) {
  const leads = new Map([[JSON.stringify(['lane', bids[0].owner]), 0]]);
  return allot(laneOf(slots), bids, leads, new Set(spent));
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
    expect(bids.map((bid) => shareOf(allotment, bid, NOW).slots)).toEqual([2, 2, 2, 6]);
  });

  it('gives none to an owner whose time is spent, even alone', () => {
    const bid = bidOf('ada', []);
    expect(shareOf(allotted(4, [bid], ['ada']), bid, NOW).slots).toBe(0);
  });

  it('passes on a turn that is not used', () => {
    const bids = [bidOf('ada', []), bidOf('idle', [])];
    const first = allotted(1, bids);
    const leads = advanceLeads(new Map(), [first], { from: NOW - 6000, now: NOW, ageMs: 6000 });
    const second = allot(laneOf(1), bids, leads, new Set());
    expect([first, second].map((each) => shareOf(each, bids[0], NOW).slots)).toEqual([0, 1]);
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

  it("doubles a job's turn against one rival, and not against a newcomer", () => {
    const holder = (ageMs) => bidOf('ada', [jobOf('long', ageMs, { gaveWayTo: ['bob', 'bob'] })]);
    const against = (rival, ageMs) => recalled(1, [holder(ageMs), bidOf(rival, [queued('new')])]);
    expect(against('bob', 4 * FIRST_TURN_MS - 1)).toEqual([]);
    expect(against('bob', 4 * FIRST_TURN_MS)).toEqual(['long']);
    expect(against('eve', FIRST_TURN_MS)).toEqual(['long']);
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
      return recallsIn(allot(lane, bids, new Map(), new Set()), NOW);
    };
    expect(going('one')).toMatchObject([{ job: { ticket: { lease: 'alone' } }, pauseMs: 4000 }]);
    expect(going('another')).toEqual([]);
  });
});

/** Each owner has matches of one length, and comes at its time. Returns when each one's are over. */
function simulate(slots, owners, endMs) {
  const stepMs = 500;
  const states = owners.map((owner, index) => ({ ...owner, name: `${index}`, jobs: [], back: [] }));
  const queue = [];
  const drop = (job) => {
    for (const list of [queue, job.state.jobs]) list.splice(list.indexOf(job), 1);
  };
  let leads = new Map();
  const isOver = () => states.every(({ matches }) => matches === 0 || matches === Infinity);
  for (let now = 0; now < endMs && !isOver(); now += stepMs) {
    for (const job of queue.filter(({ place }) => place === 'playing')) {
      if (now - job.since < job.state.matchMs) continue;
      drop(job);
      if (--job.state.matches === 0) job.state.tookMs = now - job.state.at;
    }
    const active = states.filter(({ at, matches }) => at <= now && matches > 0);
    const bids = active.map(({ name, jobs, matches }) => bidOf(name, jobs, { wants: matches }));
    const allotment = allot(laneOf(slots), bids, leads, new Set());
    leads = advanceLeads(leads, [allotment], { from: now - stepMs, now, ageMs: stepMs });
    for (const { job, rival } of recallsIn(allotment, now)) {
      drop(queue.find(({ ticket }) => ticket === job.ticket));
      job.state.back.unshift([...job.gaveWayTo, ...(rival ? [rival] : [])]);
    }
    for (const [index, state] of active.entries())
      while (
        state.jobs.length < Math.min(state.matches, shareOf(allotment, bids[index], now).slots)
      ) {
        const job = queued('', { state, issuedAt: now, gaveWayTo: state.back.shift() ?? [] });
        for (const list of [queue, state.jobs]) list.push(job);
      }
    for (const [index, job] of queue.entries())
      if (job.place === 'queued')
        Object.assign(job, { since: now, place: index < slots ? 'playing' : 'queued' });
  }
  return states.map(({ tookMs }) => tookMs ?? Infinity);
}

describe.each([1, 2, 5])('a simulated cluster of %i slots', (slots) => {
  const sleeper = { at: 0, matchMs: Infinity, matches: Infinity };

  it.each([1, 8])('serves a newcomer within seconds, beside %i sleepers', (count) => {
    for (const at of [1000, 20_000, 300_000]) {
      const owners = [{ at, matchMs: 500, matches: 2 }, ...Array(count).fill(sleeper)];
      expect(simulate(slots, owners, at + 60_000)[0]).toBeLessThan(at < 60_000 ? 30_000 : 15_000);
    }
  });

  it('finishes the long matches of more owners than it has slots', () => {
    const owners = Array(12).fill({ at: 0, matchMs: 60_000, matches: 1 });
    const undisturbedMs = Math.ceil(12 / slots) * 60_000;
    expect(Math.max(...simulate(slots, owners, 3_600_000))).toBeLessThan(3 * undisturbedMs);
  });

  it.each([
    ['a sleeper', sleeper],
    ['an endless stream of quick matches', { at: 0, matchMs: 500, matches: Infinity }],
  ])('finishes a long match beside %s', (_, rival) => {
    const owners = [{ at: 5000, matchMs: 120_000, matches: 1 }, rival];
    expect(simulate(slots, owners, 3_600_000)[0]).toBeLessThan(6 * 120_000);
  });
});
