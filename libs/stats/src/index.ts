export { MIN_SAMPLES, ratePool, type PairedResults, type Rating } from './pool.ts';
