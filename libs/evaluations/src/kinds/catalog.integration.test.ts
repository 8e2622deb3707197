// A stored evaluation is scored by the game that it was played with, whatever that game's name has come to mean.

import { bundledGame } from '#test/games.ts';
import { inMemory } from '@ludus/contracts';
import { GameCatalog } from '@ludus/games';
import { unpackGame } from '@ludus/programs';
import { Store } from '@ludus/store';
import { encode } from '@msgpack/msgpack';
import { expect, it, onTestFinished } from 'vitest';
import { Kinds } from './index.ts';

async function open(catalog, conditions) {
  const store = await Store.open('memory');
  onTestFinished(() => store.close());
  const bytes = encode({
    gameFormat: 1,
    outline: { name: 'poker' },
    script: { path: '', code: '', map: '' },
  });
  const { hash } = unpackGame(bytes);
  await store.packages.add(hash, inMemory(bytes));
  const spec = {
    kind: 'tournament',
    seats: 2,
    entrants: [],
    conditions: { game: 'poker', rulesVersion: 1, options: {}, limits: {}, ...conditions(hash) },
  };
  return new Kinds(catalog).open(store, { spec, owner: null });
}

/** Heads-up poker counts both seatings of a seed as one game. */
const gamesInSample = ({ scoring }) => scoring.games(2);

it("does not take a user's game for the bundled one of its name", async () => {
  expect(gamesInSample(await open(new GameCatalog(), () => ({})))).toBe(1);
  expect(gamesInSample(await open(new GameCatalog(), (gameHash) => ({ gameHash })))).toBe(2);
});

it('scores under the version of the rules that was played', async () => {
  const poker = bundledGame('poker');
  const catalog = new GameCatalog([
    poker,
    { ...poker, rules: { ...poker.rules, rulesVersion: 2, winnings: undefined } },
  ]);
  expect(gamesInSample(await open(catalog, () => ({ rulesVersion: 1 })))).toBe(1);
  expect(gamesInSample(await open(catalog, () => ({ rulesVersion: 2 })))).toBe(2);
});
