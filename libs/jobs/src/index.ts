export { BuildSweeper } from './build-sweeper.ts';
export { MatchWorker } from './match-worker.ts';
