// The release left copies out of its figures, and dealt its ladders from seed 1.

import { sampleSeed } from '@ludus/match';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { STORES } from './backends.ts';
import { User, until } from './released/checkout.js';
import { THIS_CHECKOUT } from './released/release.ts';
import { loadReleasedStore } from './released/store.ts';

const scoreOf = ({ wins, draws, losses }) => (wins + draws / 2) / (wins + draws + losses);
const scoreAt = (lead) => 1 / (1 + 10 ** (-lead / 400));
const namesIn = (standings) => standings.map(({ bot }) => bot);

describe.each(STORES.filter(({ available }) => available))(
  "the release's $name store",
  (engine) => {
    let released, user, admin;
    const before = (label) => released.answers.evaluations[label].evaluation.summary;
    const now = async (label) => (await admin.get(`evaluations/${released.ids[label]}`)).summary;

    beforeAll(async () => {
      released = await loadReleasedStore(engine);
      user = new User(THIS_CHECKOUT, released.location);
      ({ admin } = await user.serve());
    });
    afterAll(() => user?.close());

    test.for(['flaky tournament', 'flaky ladder'])('has its %s fitted again', async (label) => {
      const { standings, copies } = await now(label);
      const [first, second] = standings;
      expect(copies).toBe(before(label).copies);
      expect(namesIn(standings)).toEqual(namesIn(before(label).standings).reverse());
      expect(Math.abs(scoreAt(first.elo - second.elo) - scoreOf(first))).toBeLessThan(0.01);
      expect(first.aheadOf.bot).toBe(second.bot);
    });

    test("ends a ladder's history with the new fit", async () => {
      const { points } = await admin.get('ladders/flaky/history');
      const elos = (ratings) => Object.fromEntries(ratings.map(({ bot, elo }) => [bot, elo]));
      expect(elos(points.at(-1).ratings)).toEqual(elos((await now('flaky ladder')).standings));
    });

    test('has the figures of a larger table that a new run gives', async () => {
      const again = await admin.json(
        'run ./stones shaky.js dice.js chatty.js --matches 90 --fresh',
      );
      const figures = ({ standings }) =>
        standings.map(({ bot, elo, eloLow, distinct }) => [bot, elo, eloLow, distinct]);
      expect(before('flaky three seats').copies).toBeGreaterThan(0);
      expect(figures(await now('flaky three seats'))).toEqual(figures(again));
    });

    test.for([
      ['flaky comparison', 'stronger'],
      ['crashing comparison', 'inconclusive'],
    ])('marks the verdict of its %s as overturned', async ([label, stored]) => {
      const { comparison, standings, digest } = await now(label);
      const { matches, verdict } = before(label).comparison;
      expect([verdict, digest]).toEqual([stored, before(label).digest]);
      expect(comparison).toMatchObject({ verdict: 'not-stronger', overturned: stored, matches });
      expect(comparison.candidateScore).toBeCloseTo(scoreOf(standings.at(-1)), 9);
    });

    test("gives a poker bot's chips over all its hands", async () => {
      const matches = await admin.getAll(`evaluations/${released.ids.poker}/matches`);
      const [{ bot, winnings }] = (await now('poker')).standings;
      const seats = matches.flatMap(({ seats }) => seats.filter((seat) => seat.bot === bot));
      const total = (key) => seats.reduce((sum, seat) => sum + seat[key], 0);
      expect(winnings.mean).toBeCloseTo(total('score') / total('rounds'), 3);
    });

    test('marks no verdict that holds', async () => {
      expect((await now('comparison')).comparison).not.toHaveProperty('overturned');
    });

    test('deals keyed cards from now on where a ladder had seed 1, and the old still verify', async () => {
      const route = `evaluations/${released.ids['cards ladder']}/matches`;
      const old = await admin.getAll(route);
      await admin.post('ladders/cards/resume', { budget: 24 });
      await until(
        'more matches',
        async () => (await admin.get('ladders/cards')).status === 'resting',
      );
      const added = (await admin.getAll(route)).filter(
        ({ id }) => !old.some((one) => one.id === id),
      );
      const isKnown = ({ seed, pairing, sample }) =>
        seed === sampleSeed(sampleSeed(1, pairing), sample);
      expect([old.every(isKnown), added.length > 0, added.some(isKnown)]).toEqual([
        true,
        true,
        false,
      ]);
      for (const { id } of [old[0], added[0]])
        expect(await admin.json(`replay ${id} --verify`)).toMatchObject({ same: true });
      expect(await admin.get('ladders/club')).toMatchObject({ seed: 7, seedRule: 'given' });
    });
  },
);
