import {
  InputError,
  processLimits,
  type Conditions,
  type ConditionsRequest,
  type GameInfo,
} from '@ludus/contracts';
import { GAMES, findGame, type BundledGame } from '@ludus/games';
import { describeValues, parseOptions } from '@ludus/match';

export function requireGame(name: string): BundledGame {
  const game = findGame(name);
  if (game) return game;
  const names = GAMES.map(({ rules }) => rules.name).join(', ');
  throw new InputError(`unknown game "${name}" (the games are: ${names})`, 'not-found');
}

export function describeGame({ rules, protocols, builtinBots }: BundledGame): GameInfo {
  const { name, summary, rulesVersion, seats, defaults } = rules;
  return {
    name,
    summary,
    rulesVersion,
    seats,
    defaults,
    options: Object.entries(rules.options).map(([option, spec]) => ({
      name: option,
      summary: spec.summary,
      values: describeValues(spec),
      default: spec.default,
    })),
    protocols: protocols.map(({ name, summary }) => ({ name, summary })),
    builtinBots: builtinBots.map(({ name, summary }) => ({ name, summary })),
  };
}

/** Every default is written out, so that a stored evaluation is not changed by a later release's. */
export function resolveConditions(request: ConditionsRequest): Conditions {
  const { name, rulesVersion, options, defaults } = requireGame(request.game).rules;
  const parsed = parseOptions(options, request.options ?? {});
  if ('problem' in parsed) throw new InputError(`${name}: ${parsed.problem}`);
  const moveMs = request.moveMs ?? defaults.moveMs;
  return {
    game: name,
    rulesVersion,
    options: parsed.options,
    onIllegal: request.onIllegal ?? defaults.onIllegal,
    limits: {
      moveMs,
      memoryMb: request.memoryMb ?? defaults.memoryMb,
      clockScale: request.clockScale ?? 1,
      logKb: request.logKb ?? 64,
      replyKb: request.replyKb ?? 1024,
      ...processLimits({ ...request, moveMs }),
    },
  };
}
