export { healingCounters } from './healing-counters.ts';
export { createLogger, frameworkLogger, type ServiceLogger } from './logs.ts';
export { PROBE_PATHS, Probes, serveProbes } from './probes.ts';
export { measuring } from './measures.ts';
