import { builtin } from '../builtin-bot.ts';
import type { BuiltinBot, PlayableGame } from '../game.ts';
import type { Action } from './actions.ts';
import caller from './bots/caller.js?raw';
import odds from './bots/odds.js?raw';
import random from './bots/random.js?raw';
import { drawText } from './drawing.ts';
import { headsUpProtocol, tableProtocol } from './protocols.ts';
import { headsUpRules, tableRules } from './rules.ts';
import { rounds } from './scene.ts';
import type { State } from './table.ts';

/** Each speaks both protocols. */
const builtinBots: readonly BuiltinBot[] = [
  builtin('random', random, 'folds, calls or raises at random'),
  builtin('caller', caller, 'checks or calls, whatever it holds'),
  builtin('odds', odds, 'bets its strong hands, and calls when the pot pays for it'),
];

const common = {
  builtinBots,
  drawText,
  describeAction: (action: Action) => action,
  rounds,
};

export const poker: PlayableGame<State, Action> = {
  ...common,
  rules: headsUpRules,
  protocols: [headsUpProtocol],
};

export const pokerTable: PlayableGame<State, Action> = {
  ...common,
  rules: tableRules,
  protocols: [tableProtocol],
};
