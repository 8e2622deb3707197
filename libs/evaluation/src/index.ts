export { checkBotName, requireBuiltin, withBuiltins } from './bot-registry.ts';
export { describeGame, describeVersion, requireGame, resolveConditions } from './games.ts';
export { makeCsvHeader, makeCsvRows } from './match-csv.ts';
export { MatchWorker, OUR_GAMES } from './match-worker.ts';
export { ResultKeeper } from './result-keeper.ts';
export { DEFAULT_MATCHES_PER_PAIRING, planRoundRobin, seatsAt } from './round-robin.ts';
export { Scheduler } from './scheduler.ts';
export { makeCsv } from './spreadsheet.ts';
export { createStoredApi } from './stored-api.ts';
