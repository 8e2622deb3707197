import { FAULT_KINDS, createRandom, positions, randomBelow } from '@ludus/match';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { playLines } from '#test/lines.ts';
import { answering, startOf } from '#test/poker.ts';
import { shuffled } from '../shuffle.ts';
import { DECK, cardTokens } from './cards.ts';
import { poker, pokerTable } from './index.ts';

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

const anyMatch = fc.record({
  // One seat stands for the heads-up game.
  size: fc.oneof(fc.constant(1), fc.integer({ min: 2, max: 9 }), fc.integer({ min: 2, max: 9 })),
  seed: fc.nat(),
  faults: fc.constantFrom(0, 0.002, 0.02),
  options: fc.record({
    hands: fc.integer({ min: 1, max: 12 }),
    stack: fc.constantFrom(1, 7, 25, 100, 1000),
    bigBlind: fc.integer({ min: 1, max: 20 }),
    smallBlind: fc.option(fc.integer({ min: 1, max: 20 })),
  }),
});

/** Its bots give any reply, and may fail on any line. */
function playWildly({ size, seed, faults, options }) {
  const [game, seats] = size === 1 ? [poker, 2] : [pokerTable, size];
  const random = createRandom(seed, 100);
  const pick = (items) => items[randomBelow(random, items.length)];
  const bots = Array.from({ length: seats }, () => {
    const bot = answering((owed) =>
      pick([-1, 0, '?', owed, owed, owed, owed, owed + 1, randomBelow(random, options.stack)]),
    );
    return (line) => {
      if (random() < faults) throw { kind: pick(FAULT_KINDS), message: '' };
      return bot(line);
    };
  });
  const played = playLines(game, bots, { seed, options });
  const states = () => positions(game.rules, { ...played, seats, seed }, played.replay);
  return { ...played, game, seats, states };
}

/** What a seed deals in a hand, found from neither the actions nor the table's size. */
function dealOf(match, seed, hand) {
  const { shuffleSeed } = startOf(match.game, 2, {}, seed);
  const deck = shuffled(DECK, createRandom(shuffleSeed, hand));
  const hole = (seat) => deck.slice(50 - 2 * seat, 52 - 2 * seat);
  return { board: deck.slice(0, 5), hole };
}

describe('whatever the bots do', () => {
  it('chips and cards are conserved', () => {
    fc.assert(
      fc.property(anyMatch, (given) => {
        const match = playWildly(given);
        const { seats, outcome } = match;
        for (const { state } of match.states()) {
          const chips = state.players.flatMap(({ stack, paid }) => [stack, paid]);
          const cards = [
            ...state.deck,
            ...state.board,
            ...state.players.flatMap((one) => one.cards),
          ];
          const whole = chips.every((count) => Number.isInteger(count) && count >= 0);
          if (!whole || sum(chips) !== seats * given.options.stack)
            throw new Error(`chips ${chips}`);
          if (cards.length !== 52 || new Set(cards).size !== 52) throw new Error(`cards ${cards}`);
        }
        const forfeits = match.replay.faults.some(({ kind }) => kind !== 'illegal');
        const scores = outcome.map(({ score }) => score);
        if (seats === 2 || !forfeits) expect(sum(scores)).toBe(0);
        if (seats === 2) expect(Math.sign(scores[0])).toBe(outcome[1].rank - outcome[0].rank);
        expect(new Set(outcome.map(({ rounds }) => rounds)).size).toBe(1);
        expect(outcome[0].rounds).toBeGreaterThan(0);
      }),
      { numRuns: 200 },
    );
  });

  it("a seat hears the seed's own deal, and others' cards only at a table's showdown", () => {
    let showdowns = 0;
    fc.assert(
      fc.property(anyMatch, (given) => {
        const match = playWildly(given);
        match.heard.forEach((lines, seat) => {
          let [hand, deal, board, folded] = [0];
          const allowed = (line) => {
            const [id, kind, shown] = line.split(' ').map(Number);
            if (id === 0 && kind === 0) {
              [deal, board, folded] = [dealOf(match, given.seed, ++hand), 0, []];
              return deal.hole(seat);
            }
            if (kind === -1) folded.push(id);
            if (id === 0 && kind === 1) return [deal.board[board++]];
            const shows = given.size > 1 && board === 5 && !folded.includes(shown);
            if (id !== 0 || kind !== 4 || !shows) return [];
            showdowns++;
            return deal.hole(shown - 1);
          };
          const told = lines.slice(1);
          expect(told.map((line) => (line.match(/\d+ [SHDC]/g) ?? []).join())).toEqual(
            told.map((line) => allowed(line).map(cardTokens).join()),
          );
        });
      }),
      { numRuns: 60 },
    );
    expect(showdowns).toBeGreaterThan(100);
  });
});

describe('a shuffle', () => {
  it('puts each card in each place about as often', () => {
    const counts = DECK.map(() => DECK.map(() => 0));
    for (let hand = 1; hand <= 2600; hand++)
      shuffled(DECK, createRandom(1, hand)).forEach((card, place) => counts[card][place]++);
    // The mean is 52 × 51, and the standard deviation about 74.
    const chiSquared = sum(counts.flat().map((count) => (count - 50) ** 2 / 50));
    expect(Math.abs(chiSquared - 52 * 51)).toBeLessThan(250);
  });
});

describe.each([poker, pokerTable])('in $rules.name', (game) => {
  it('redeal changes the undealt cards, the later hands and what another seat holds', () => {
    const [before, state] = [startOf(game, 2), startOf(game, 2)];
    game.rules.redeal(state, 0, createRandom(2, 0));
    expect(game.rules.view(state, 0)).toEqual(game.rules.view(before, 0));
    expect(state.deck.slice(0, 5)).not.toEqual(before.deck.slice(0, 5));
    expect(state.shuffleSeed).not.toBe(before.shuffleSeed);
    const { cards, openingEvents } = game.rules.view(state, 1);
    expect(cards).not.toEqual(game.rules.view(before, 1).cards);
    expect(openingEvents[0].cards).toEqual(cards);
  });

  it('only the one name of each reply is a legal action', () => {
    const state = startOf(game, 2, { stack: 13 });
    const legal = ['fold', 'call 5', 'raise 6', 'raise 7', 'all-in'];
    const illegal = ['check', 'call 4', 'call 6', 'raise 5', 'raise 6.5', 'raise 8', 'bet 6'];
    const isLegal = (action) => !game.rules.whyIllegal(state, 0, action);
    expect(game.rules.legalActions(state, 0)).toEqual(legal);
    expect([...legal, ...illegal].filter(isLegal)).toEqual(legal);
  });
});

describe('builtin:odds', () => {
  it.each([
    [poker, ['random']],
    [poker, ['caller']],
    [pokerTable, ['random', 'caller', 'random', 'caller']],
  ])('%#: wins more than three standard errors above nothing', (game, rivals) => {
    const samples = Array.from({ length: 16 }, (_, seed) => {
      const seatings = Array.from({ length: rivals.length + 1 }, (_, seat) => {
        const bots = rivals.toSpliced(seat, 0, 'odds');
        return playLines(game, bots, { seed, options: { hands: 30 } }).outcome[seat].score;
      });
      return sum(seatings);
    });
    const mean = sum(samples) / 16;
    const variance = sum(samples.map((sample) => (sample - mean) ** 2)) / 15;
    expect(mean).toBeGreaterThan(3 * Math.sqrt(variance / 16));
  });
});
