import {
  InputError,
  SEARCH_MS,
  limitsSearch,
  processLimits,
  resolvePace,
  RefereeFacts,
  type Conditions,
  type ConditionsRequest,
  type GameInfo,
  type GameVersion,
} from '@ludus/contracts';
import { factsOf, isForOne, takesEngines, urlProtocolsOf, type GameFacts } from '@ludus/games';
import { CASE_OPTION, describeValues, parseOptions } from '@ludus/match';
import { refuseMisfits, withDialect, type Speaker } from './dialects.ts';
import { checkOpenings, checkPace } from './paces.ts';

/** Time is counted in a bot's own cell, so there is no delay on the way to allow for: only a clock that is seldom read. */
const MARGIN_MS = 50;
/** With a bot's cores, a runtime starts helper threads. */
const THREADS_PER_CORE = 4;

export function describeGame(game: GameFacts): GameInfo {
  const { rules, protocols, builtinBots, hash, needsReferee } = game;
  const { name, summary, rulesVersion, seats, defaults } = rules;
  return {
    name,
    hash,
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
    urlProtocols: urlProtocolsOf(game),
    ...(takesEngines(game) && { engines: true }),
    ...(needsReferee && { needsReferee }),
    builtinBots: builtinBots.map(({ name, summary }) => ({ name, summary })),
  };
}

export const describeVersion = ({ outline, hash }: GameVersion): GameInfo => ({
  ...describeGame(factsOf(outline, hash)),
  outline,
});

/**
 * Every default is written out, so that a stored evaluation is not changed by a later release's.
 * `bots` decide the dialect if the request names none, and must all be able to play it.
 */
export function resolveConditions(
  game: GameFacts,
  request: Omit<ConditionsRequest, 'game'>,
  bots: readonly Speaker[] = [],
): Conditions {
  const { rules, hash } = game;
  const { name, rulesVersion, defaults, cases, book, refereeBot } = rules;
  const { openings } = request;
  const parsed = parseOptions(rules.options, withDialect(game, request.options ?? {}, bots));
  if ('problem' in parsed) throw new InputError(`${name}: ${parsed.problem}`);
  const { options } = parsed;
  if (cases && !isForOne(game))
    throw new InputError(`cases are for a game for one, and ${name} is none`);
  if (cases && CASE_OPTION in options)
    throw new InputError(
      `${name} cannot take cases, as it has an option "${CASE_OPTION}" of its own`,
    );
  const pace = resolvePace(request);
  const paces = [pace, ...bots.map((bot) => bot.pace)];
  for (const each of paces) checkPace(game, each);
  if (pace?.tc && request.moveMs !== undefined)
    throw new InputError('--tc takes the place of --move-ms, so give only one of them');
  if (game.needsReferee && request.onIllegal === 'substitute')
    throw new InputError(`${name} has no list of moves from which to substitute one`);
  const moveMs = request.moveMs ?? (limitsSearch(pace) ? SEARCH_MS : defaults.moveMs);
  const cores = paces.reduce((most, each) => Math.max(most, each?.cores ?? 1), 1);
  const usual = processLimits({ ...request, moveMs });
  const hasMargin = takesEngines(game) || paces.some((each) => each?.tc);
  const conditions: Conditions = {
    game: name,
    ...(hash && { gameHash: hash }),
    rulesVersion,
    options,
    onIllegal: request.onIllegal ?? defaults.onIllegal,
    limits: {
      moveMs,
      memoryMb: request.memoryMb ?? defaults.memoryMb,
      clockScale: request.clockScale ?? 1,
      logKb: request.logKb ?? 64,
      replyKb: request.replyKb ?? 1024,
      ...usual,
      threads: request.threads ?? Math.max(usual.threads, THREADS_PER_CORE * cores),
      ...(hasMargin && { marginMs: request.marginMs ?? MARGIN_MS }),
    },
    ...(rules.referee && { referee: RefereeFacts.parse(rules.referee) }),
    ...(refereeBot && { refereeBot }),
    ...(cases && { cases }),
    ...(book && { book }),
    ...(openings && { openings }),
    ...(pace && { pace }),
  };
  checkOpenings(game, conditions);
  refuseMisfits(game, conditions, bots);
  return conditions;
}
