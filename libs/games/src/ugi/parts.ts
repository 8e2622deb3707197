// What the referee of a UGI match is made from.

export { drawBy, lossBy, outcomeOf, type Ending } from '../engines/ending.ts';
export { askUntil, positionCommand, type EngineView } from '../engines/protocol.ts';
export { readSearch, wordsOf } from '../engines/search-output.ts';
export { ugiProtocol } from './index.ts';
export { rules, viewOfOpening, type Options, type State } from './rules.ts';
