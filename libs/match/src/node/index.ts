// What needs Node's hashes and compression, and so stays out of the browser. It does no I/O.

export { makeReplayFile, splitReplayFile } from './replay-file.ts';
export {
  entryOfSeed,
  seedAndRotation,
  seedOfIsolate,
  seedOfMatch,
  seedOfSample,
  type Seeding,
} from './seeding.ts';
