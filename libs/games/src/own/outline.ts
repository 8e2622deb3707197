import type { GameOutline } from '@ludus/contracts';
import {
  JSON_PROTOCOLS,
  type AnyAction,
  type Game,
  type GameLimits,
  type Protocol,
} from '@ludus/match';
import { builtin } from '../builtin-bot.ts';
import type { GameFacts, PlayableGame } from '../game.ts';

/** All of a user's game but its functions: enough to schedule it, so that no service runs its code. */
export type Outline = Pick<
  Game,
  'name' | 'summary' | 'rulesVersion' | 'seats' | 'options' | 'defaults'
> &
  Pick<GameOutline, 'secrets' | 'best' | 'cases' | 'referee' | 'builtinBots'> & {
    readonly limits: GameLimits;
  };

/** A referee that is a program words every message itself. */
const REFEREE_LINES: Protocol = {
  name: 'lines',
  summary: "the referee's own lines, on standard input and output",
  transport: { kind: 'lines' },
  converse() {
    throw new Error('only its referee can talk to a bot of this game');
  },
};

const RANDOM_BOT = `function act({ legal }) {
  return legal[Math.floor(Math.random() * legal.length)];
}
`;

export const describeAsJson = (action: AnyAction) =>
  typeof action === 'string' && action.trim() !== '' ? action : JSON.stringify(action);

export const factsOf = (outline: Outline, hash: string): GameFacts => ({
  hash,
  rules: outline,
  protocols: outline.referee ? [REFEREE_LINES] : JSON_PROTOCOLS,
  builtinBots: outline.referee
    ? []
    : [builtin('random', RANDOM_BOT, 'picks any legal action'), ...(outline.builtinBots ?? [])],
});

/** For showing a replay without the game's code: it has moves, but no positions. */
export function withoutPositions(facts: GameFacts): Omit<PlayableGame, 'rounds'> {
  return {
    ...facts,
    rules: {
      ...facts.rules,
      setup: () => null,
      toAct: () => [],
      view: () => null,
      whyIllegal: () => undefined,
      apply: () => [],
      applyFault: () => [],
      outcome: () => undefined,
    },
    drawText: () => [],
    describeAction: describeAsJson,
  };
}
