import { RULED_GAMES, bundledGame } from '#test/games.ts';
import { playLines } from '#test/lines.ts';
import { createRandom, jsonProtocol, parseOptions, playSync, randomBelow } from '@ludus/match';
import fc from 'fast-check';
import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';

const DOCS = readFileSync(new URL('../../../docs/reference/json.md', import.meta.url), 'utf8');
const SHORT = { hive: { maxPlies: 30 }, poker: { hands: 5 }, 'poker-table': { hands: 5 } };

/** Every seat answers with `answer(turn, random)`, by default a listed action. Gives back each turn. */
function playJson({ rules }, { seats = rules.seats.min, seed = 1, options, answer, onTurn } = {}) {
  const random = createRandom(seed, 100);
  const turns = [];
  let state;
  const setup = {
    game: { ...rules, setup: (...given) => (state = rules.setup(...given)) },
    options: parseOptions(rules.options, options ?? SHORT[rules.name] ?? {}).options,
    seed,
    protocols: new Array(seats).fill(jsonProtocol),
    onIllegal: 'forfeit',
    maxLogLength: 0,
  };
  const played = playSync(setup, ({ message }) => {
    const turn = JSON.parse(message.text);
    turns.push(turn);
    onTurn?.(turn, state, turns.length);
    const listed = turn.legal[randomBelow(random, turn.legal.length)];
    return { reply: answer?.(turn, listed) ?? JSON.stringify(listed), cpuMs: 0, log: '' };
  });
  return { ...played, turns };
}

/** At every depth, less those that are data, such as Hive's cells. */
const keysIn = (value) =>
  typeof value !== 'object' || value === null
    ? []
    : Object.entries(value).flatMap(([key, item]) => [
        ...(/^[a-z]/.test(key) ? [key] : []),
        ...keysIn(item),
      ]);

/** Values that are nearly this one, and that loose code would take for it. */
function nearMisses(value) {
  if (typeof value !== 'object' || value === null) {
    const close = typeof value === 'number' ? [value + 1e-20, value + 0.5] : [`${value} `];
    return [...close, [value], String(value), { valueOf: value, toString: value }, null, true];
  }
  const changed = (key, item) => Object.assign(structuredClone(value), { [key]: item });
  return [
    { ...value, length: value.length },
    changed(value.length ?? 'note', 0),
    ...Object.entries(value).flatMap(([key, item]) =>
      nearMisses(item).map((near) => changed(key, near)),
    ),
  ];
}

describe.each(RULED_GAMES)('$rules.name in json', (game) => {
  const { rules } = game;
  const samples = [];
  const match = playJson(game, {
    onTurn({ seat, legal }, state, count) {
      if (Number.isInteger(Math.log2(count)))
        samples.push({ seat, legal, state: structuredClone(state) });
    },
  });

  it('always lists an action, and finds no fault with one that it lists', () => {
    expect(match.turns.filter(({ legal }) => legal.length === 0)).toEqual([]);
    expect(match.replay.faults).toEqual([]);
  });

  /** As the match loop does. Says whether the reply was taken. */
  function expectSound({ seat, legal, state }, reply) {
    const conversation = jsonProtocol.converse({ seat, seats: 2, options: {} });
    conversation.prompt(null, () => legal);
    const { action, unreadable } = conversation.read(reply);
    const reason = unreadable ?? rules.whyIllegal(state, seat, action);
    if (reason !== undefined) {
      expect(reason.replace(/".*"/, '')).toMatch(/^(?!.*(undefined|NaN|\[object)).{10,}/);
      return false;
    }
    // Only these games allow more than they list.
    if (!/^(poker|filler|criss-cross)/.test(rules.name)) expect(legal).toContainEqual(action);
    else {
      // Criss-Cross rounds a bid, and lets it name no tile.
      const amount = rules.name === 'criss-cross' ? /"[\d.]+"|null|\d[\d.e+-]*/g : /-?\d+/g;
      const shapeOf = (value) => JSON.stringify(value).replace(amount, '#');
      const shapes = match.turns.flatMap((turn) => turn.legal.slice(0, 6).map(shapeOf));
      expect(shapes).toContain(shapeOf(action));
    }
    const after = structuredClone(state);
    const turn = Array.from({ length: rules.seats.min }, (_, at) => (at === seat ? action : null));
    rules.apply(after, turn, createRandom(1, 0));
    expect(JSON.parse(JSON.stringify([action, after]))).toEqual([action, after]);
    return true;
  }

  it('takes any JSON for a clean action or a named illegal move', () => {
    const key = fc.constantFrom(
      'value',
      'colour',
      'gold',
      'tile',
      'length',
      'toString',
      '__proto__',
    );
    const leaf = fc.oneof(
      fc.integer({ min: -2, max: 15 }),
      fc.constantFrom('R', 'W', 'play', 'move', 'pass', '0,0', 'raise 20', '3.0', 'constructor'),
      fc.jsonValue({ maxDepth: 2 }),
    );
    const value = fc.oneof(leaf, fc.array(leaf, { maxLength: 4 }), fc.dictionary(key, leaf));
    fc.assert(
      fc.property(fc.constantFrom(...samples), value, (sample, sent) => {
        expectSound(sample, JSON.stringify(sent));
      }),
      { numRuns: 200 },
    );
  });

  it('is not fooled by what is nearly a legal action', () => {
    for (const sample of samples) {
      for (const action of [...sample.legal.slice(0, 2), sample.legal.at(-1)]) {
        expect(expectSound(sample, `\ufeff ${JSON.stringify(action, null, ' ')}\r`)).toBe(true);
        for (const near of nearMisses(action)) expectSound(sample, JSON.stringify(near));
      }
    }
  });

  it('refuses what is too deep, too large or not JSON', () => {
    const deep = (open, close) => `${open.repeat(20_000)}0${close.repeat(20_000)}`;
    const long = JSON.stringify(new Array(20_000).fill(1));
    const replies = [
      deep('[', ']'),
      deep('{"a":', '}'),
      long,
      '1e999',
      '[1e999,0]',
      'null',
      '',
      'pass',
    ];
    expect(replies.filter((reply) => expectSound(samples[0], reply))).toEqual([]);
  });

  it('is documented with the keys that it really has', () => {
    const section = DOCS.split(/^## /m).find((text) =>
      text.slice(0, text.indexOf('\n')).split(' and ').includes(rules.name),
    );
    const example = JSON.parse(/```json\n(.*?)```/s.exec(section)[1]);
    const parts = ({ view, events, legal }) => [view, events, legal];
    expect(Object.keys(example.view)).toEqual(Object.keys(match.turns[0].view));

    // Games that share a section differ in their events.
    const sharing = RULED_GAMES.filter(
      (other) => other.builtinBots === game.builtinBots && other !== game,
    );
    const turns = [match, ...sharing.map((other) => playJson(other))].flatMap((each) => each.turns);
    const real = new Set(keysIn(turns.map(parts)));
    const kinds = turns.flatMap(({ events }) => events.flatMap(({ kind }) => kind ?? []));
    const isNamed = (word) => new RegExp(`["\`.]${word}["\`.[]`).test(section);
    expect([...new Set([...real, ...kinds])].filter((word) => !isNamed(word))).toEqual([]);
    expect(keysIn(parts(example)).filter((key) => !real.has(key))).toEqual([]);
  });
});

describe('a turn', () => {
  it("has a map's text only the first time", () => {
    const map = `O${'.'.repeat(14)}\n${`${'.'.repeat(15)}\n`.repeat(13)}${'.'.repeat(14)}X\n`;
    const { turns } = playJson(bundledGame('filler'), { options: { map } });
    expect(turns.slice(0, 4).map(({ options }) => 'map' in options)).toEqual([
      true,
      true,
      false,
      false,
    ]);
    expect(turns.at(-1)).toMatchObject({ options: { scoring: 'pieces' }, legal: ['stuck'] });
  });

  it('tells each poker seat of its first hand, once', () => {
    const { turns } = playJson(bundledGame('poker-table'), {
      seats: 3,
      options: { hands: 1 },
      answer: ({ legal }) => JSON.stringify(legal[1]),
    });
    for (const seat of [0, 1, 2]) {
      const own = turns.filter((turn) => turn.seat === seat);
      const hands = own.flatMap(({ events }) => events).filter(({ kind }) => kind === 'hand');
      expect(hands).toMatchObject([{ cards: own[0].view.cards }]);
    }
    expect(turns[0]).toMatchObject({
      view: { owed: 10, stack: 1000, pot: 15 },
      legal: ['fold', 'call 10', 'raise 11', 'raise 35', 'raise 999', 'all-in'],
    });
  });

  it("never names another poker seat's cards while they are held", () => {
    const { turns } = playJson(bundledGame('poker-table'), {
      seats: 3,
      options: { hands: 1 },
      answer: ({ legal }) => JSON.stringify(legal[1]),
    });
    for (const turn of turns) {
      const named = new Set(JSON.stringify(turn).match(/(?<=")[2-9TJQKA][shdc](?=")/g));
      expect(named).toEqual(new Set([...turn.view.cards, ...turn.view.board]));
    }
  });

  it('has an event as it was when it was announced', () => {
    const conversation = jsonProtocol.converse({ seat: 0, seats: 2, options: {} });
    const pile = ['shown'];
    conversation.hear(pile);
    pile.push('secret');
    expect(JSON.parse(conversation.prompt(0).text).events).toEqual([['shown']]);
    expect(JSON.parse(conversation.prompt(0).text).events).toEqual([]);
  });
});

it('stores the replay of the original protocol, whatever the order of keys', () => {
  const uno = bundledGame('uno');
  const { turns } = playLines(uno, ['tactician', 'tactician']).replay;
  const actions = turns.flat().filter((action) => action !== null);
  const answer = () => JSON.stringify(actions.shift(), ['colour', 'value']);
  expect(JSON.stringify(playJson(uno, { answer }).replay.turns)).toBe(JSON.stringify(turns));
});
