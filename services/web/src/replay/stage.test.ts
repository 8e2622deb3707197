import { bundledGame } from '#test/games.ts';
import { GameCatalog } from '@ludus/games';
import { parseOptions } from '@ludus/match';
import { createElement } from 'react';
import { renderToStaticMarkup } from 'react-dom/server';
import { expect, it } from 'vitest';
import { BundledStage, playThrough } from './stage.tsx';

const kept = bundledGame('connect4');
const { rulesVersion } = kept.rules;
/** Under these rules no disc is ever dropped. */
const newer = {
  ...kept,
  rules: { ...kept.rules, rulesVersion: rulesVersion + 1, apply: () => [] },
};

const dataOf = (conditions = {}) => ({
  match: { seed: 1, seats: [{ bot: 'one' }, { bot: 'other' }] },
  conditions: {
    game: 'connect4',
    rulesVersion,
    options: parseOptions(kept.rules.options, {}).options,
    ...conditions,
  },
  replay: {
    turns: [
      [1, null],
      [null, 2],
    ],
    faults: [],
  },
});

it('draws a replay under the kept rules that it was played by', () => {
  const data = dataOf();
  const bundled = playThrough(new GameCatalog([newer, kept]), data);
  const stage = createElement(BundledStage, { ...bundled, data, step: { turn: 2 } });
  expect(renderToStaticMarkup(stage)).toContain('2 of whose places are filled');
});

it('draws nothing under rules that were not kept', () => {
  expect(playThrough(new GameCatalog([newer]), dataOf())).toBeUndefined();
});

it("does not take a user's game for the bundled one of its name", () => {
  expect(
    playThrough(new GameCatalog([kept]), dataOf({ gameHash: 'a'.repeat(64) })),
  ).toBeUndefined();
});
