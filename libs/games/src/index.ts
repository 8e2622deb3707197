export { BUNDLED_GAMES, GameCatalog, type GameKey } from './catalog.ts';
export {
  NO_JSON_TURNS,
  hasSecrets,
  isForOne,
  takesEngines,
  urlProtocolsOf,
  type BuiltinBot,
  type GameFacts,
  type PlayableGame,
} from './game.ts';
export { checkConformance, seatCountsOf, type Conformance } from './conformance/index.ts';
export type { Problem, Serving } from './serving.ts';
export * as fillerParts from './filler/index.ts';
export { BrokenRules, completeGame, type CallWatcher } from './own/complete.ts';
export { describeAsJson, factsOf, withoutPositions } from './own/outline.ts';
export { SCRIPT_PARAMETERS, runScript } from './own/script.ts';
export { SVG_NAMESPACE, makeSvg, parseSvg, type Svg } from './own/svg.ts';
export { Playthrough, type Step } from './playthrough.ts';
export { LineError, type Opening } from './book.ts';
export { makePgn, pgnOfMatch, pgnResult } from './chess/pgn-writer.ts';
export { THREADS, optionKey, threadsIn } from './engines/engine-options.ts';
export * as ugiParts from './ugi/parts.ts';
export { remarkOnMove } from './engines/search-output.ts';
