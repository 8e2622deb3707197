import { jsonProtocol, type AnyAction, type Game, type GameLimits } from '@ludus/match';
import type { BundledGame } from '../bundled-game.ts';

/** All of a user's game but its functions: enough to schedule it, so that no service runs its code. */
export type Outline = Pick<
  Game,
  'name' | 'summary' | 'rulesVersion' | 'seats' | 'options' | 'defaults'
> & { readonly limits: GameLimits; readonly secrets?: true | undefined };

export const OWN_PROTOCOLS: BundledGame['protocols'] = [
  jsonProtocol,
  {
    ...jsonProtocol,
    name: 'json-http',
    summary: 'the same JSON as the body of a POST and of its answer, for a URL or a Flask app',
    transport: { kind: 'http', path: '/' },
  },
];

const RANDOM_BOT = `function act({ legal }) {
  return legal[Math.floor(Math.random() * legal.length)];
}
`;

export const describeAsJson = (action: AnyAction) =>
  typeof action === 'string' && action.trim() !== '' ? action : JSON.stringify(action);

/** The game as a process knows it that does not run its code: a replay has moves, but no positions. */
export function outlinedGame(outline: Outline, hash: string): Omit<BundledGame, 'rounds'> {
  return {
    hash,
    rules: {
      ...outline,
      setup: () => null,
      toAct: () => [],
      view: () => null,
      whyIllegal: () => undefined,
      apply: () => [],
      applyFault: () => [],
      outcome: () => undefined,
      ...(outline.secrets && { redeal: () => undefined }),
    },
    protocols: OWN_PROTOCOLS,
    builtinBots: [
      { name: 'random', summary: 'picks any legal action', file: 'random.js', source: RANDOM_BOT },
    ],
    drawText: () => [],
    describeAction: describeAsJson,
  };
}
