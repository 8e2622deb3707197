import { ILLEGAL_POLICIES, createRandom, positions, randomBelow } from '@ludus/match';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadBuiltin, playLines } from '#test/lines.ts';
import { asHeld, createDeck, makeCard, parseCard } from './cards.ts';
import { uno } from './index.ts';

const sorted = (cards) => cards.map(makeCard).sort().join();
const cardsIn = (line) => line.match(/\d+ [A-Z]/g)?.map(parseCard) ?? [];

/** Answers its prompts with these, and then with nonsense. */
function saying(...answers) {
  let isFirst = true;
  return (line) => {
    const isPrompt = !isFirst && /^0 [26] /.test(line);
    isFirst = false;
    return isPrompt ? (answers.shift() ?? 'enough') : undefined;
  };
}

/** Plays one deal of our choice, with the draw pile given from its top. */
function playDeal(hands, pile, bots, turns = 0) {
  const setup = (...given) => ({
    ...uno.rules.setup(...given),
    players: hands.map((hand) => ({ hand: cardsIn(hand), forfeited: false })),
    drawPile: cardsIn(pile).reverse(),
    top: parseCard('5 R'),
    turns,
  });
  return playLines({ ...uno, rules: { ...uno.rules, setup } }, bots);
}

describe('the Uno protocol', () => {
  it('sends each kind of line, in order, to those whom it concerns', () => {
    const { heard } = playDeal(['12 R 11 G 1 B', '2 Y', '3 Y'], '4 Y 6 Y 13 W 7 G', [
      saying('12 R', '11 G', '-1', '-1'),
      saying(),
      saying('-1', '13 G', '-1', '-1'),
    ]);
    expect(heard[2]).toEqual([
      ...['0 3 3', '0 0 3 Y', '0 1 0 5 R', '0 1 1 12 R', '0 5 2 2'],
      ...['0 2 12 R 1 2 3 1', '0 4 13 W', '0 5 3 1', '0 6 13 W', '0 1 3 13 G', '0 1 1 11 G'],
      ...['0 2 11 G -1 1 3 1', '0 4 7 G', '0 5 3 1', '0 6 7 G', '0 7 2', '0 5 1 1'],
      ...['0 2 11 G -1 2 0 2', '0 7 3', '0 3 1 0'],
    ]);
    expect(heard[1].slice(3, 8)).toEqual([
      '0 1 1 12 R',
      '0 4 4 Y',
      '0 4 6 Y',
      '0 5 2 2',
      '0 5 3 1',
    ]);
  });

  it('ends with the last card, its penalty and the points, or with zeros for a draw', () => {
    const won = playDeal(['12 R', '13 W'], '1 G 2 G', [saying(' 12 R\r'), saying()]);
    expect(won.heard[0].slice(-3)).toEqual(['0 1 1 12 R', '0 5 2 2', '0 3 1 53']);
    const drawn = playDeal(['1 R 2 B', '2 Y'], '', [saying('1 R'), saying()], 1999);
    expect(drawn.heard.map((lines) => lines.at(-1))).toEqual(['0 3 0 0', '0 3 0 0']);
  });

  it.each(['', '1', 'R 1', '1R', '1 R 1', '15 R', '13', '13 W', '13 X', '2 R', '1 W', '-1 R'])(
    'takes "%s" as a forfeit',
    (reply) => {
      const { heard, replay } = playDeal(['1 R 13 W', '2 Y'], '', [saying(reply), saying()]);
      expect(replay.faults).toMatchObject([{ seat: 0, kind: 'illegal', turn: 1 }]);
      expect(heard[1].slice(3)).toEqual(['0 7 1', '0 3 2 0']);
    },
  );
});

describe('Uno with random replies and faults', () => {
  /** The built-in random bot, which now and then draws needlessly, names any card or crashes. */
  function erratic(seed, seat, mischief) {
    const random = createRandom(seed, 100 + seat);
    const onLine = loadBuiltin(uno, 'random', seed, seat);
    return (line) => {
      const reply = onLine(line);
      if (random() < mischief / 30) throw { kind: 'crash', message: '' };
      if (random() < mischief)
        return `${randomBelow(random, 16)} ${'RYGBW'[randomBelow(random, 5)]}`;
      return random() < 0.15 ? -1 : reply;
    };
  }

  const matches = fc
    .record({
      seed: fc.nat(),
      seats: fc.integer({ min: 2, max: 10 }),
      mischief: fc.constantFrom(0, 0.02, 0.2),
      onIllegal: fc.constantFrom(...ILLEGAL_POLICIES),
    })
    .map(({ seed, seats, mischief, onIllegal }) => {
      const bots = Array.from({ length: seats }, (_, seat) => erratic(seed, seat, mischief));
      return { ...playLines(uno, bots, { seed, onIllegal }), seed, seats };
    });

  it('keeps the same 108 cards after every turn, and through a redeal', () => {
    const censusOf = (cards) => {
      const counts = new Array(15 * 5).fill(0);
      for (const { value, colour } of cards) counts[5 * value + 'RYGBW'.indexOf(colour)]++;
      return counts.join();
    };
    const cardsOf = ({ players, drawPile, discards, top }) =>
      [asHeld(top)].concat(drawPile, discards, ...players.map(({ hand }) => hand));
    let refills = 0;
    fc.assert(
      fc.property(matches, (match) => {
        const censuses = new Set();
        let last, discarded;
        for (const { state } of positions(uno.rules, match, match.replay)) {
          censuses.add(censusOf(cardsOf(state)));
          if (state.discards.length < discarded) refills++;
          [last, discarded] = [state, state.discards.length];
        }
        uno.rules.redeal(last, 0, createRandom(1, 0));
        expect([...censuses.add(censusOf(cardsOf(last)))]).toEqual([censusOf(createDeck())]);
      }),
      { numRuns: 30 },
    );
    expect(refills).toBeGreaterThan(0);
  });

  it('shows a bot no card but its own and those played, and enough to know its hand', () => {
    fc.assert(
      fc.property(matches, (match) => {
        const { heard, replay } = match;
        const [start] = positions(uno.rules, match, replay);
        const played = [start.state.top, ...replay.turns.flat().filter((action) => action?.colour)];
        const { state } = [...positions(uno.rules, match, replay)].at(-1);
        heard.forEach(([, ...lines], seat) => {
          const faceUp = [];
          const received = [];
          const shed = [];
          const strays = lines.filter((line) => {
            const [, type, id] = line.split(' ');
            const cards = cardsIn(line);
            if (type === '0' || type === '4') received.push(...cards);
            else if (type === '1') faceUp.push(...cards);
            else return sorted(cards) !== sorted({ 2: faceUp, 6: received }[type]?.slice(-1) ?? []);
            if (type === '1' && id === `${seat + 1}`) shed.push(...cards.map(asHeld));
            return false;
          });
          expect(strays).toEqual([]);
          expect(faceUp.map(makeCard).join()).toBe(
            played.slice(0, faceUp.length).map(makeCard).join(),
          );
          const { hand, forfeited } = state.players[seat];
          // A bot that crashed on hearing the last cards has not heard them all.
          if (!forfeited && lines.at(-1)?.startsWith('0 3'))
            expect(sorted(received)).toBe(sorted([...shed, ...hand]));
        });
      }),
      { numRuns: 20 },
    );
  });
});

describe('the built-in tactician', () => {
  it('beats random on the same deals from both seats', () => {
    let wins = 0;
    for (let match = 0; match < 500; match++) {
      const seat = match % 2;
      const bots = ['random', 'random'].with(seat, 'tactician');
      const { outcome, replay } = playLines(uno, bots, { seed: match - seat });
      expect(replay.faults).toEqual([]);
      if (outcome[seat].rank === 1) wins++;
    }
    // An equal would win 250, with a standard deviation of at most 11.2.
    expect(wins).toBeGreaterThan(272);
  });
});
