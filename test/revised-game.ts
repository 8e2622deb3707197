import { GameCatalog } from '@ludus/games';

const connect4 = new GameCatalog().findBundled('connect4');

/** Connect 4 as a later release might have it: whoever gets four in a row loses. */
export const REVISED_CONNECT4 = {
  ...connect4,
  rules: {
    ...connect4.rules,
    rulesVersion: connect4.rules.rulesVersion + 1,
    outcome: (state) => connect4.rules.outcome(state)?.toReversed(),
  },
};
