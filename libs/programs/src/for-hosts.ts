// An isolate host imports only this. By way of the package's index, the bundler would give it every schema.

export { PROGRAM_FILE, joinParts, locateInStack, type Program } from './bots/script.ts';
export { evaluateGame, type GameCode } from './own-games/evaluate.ts';
