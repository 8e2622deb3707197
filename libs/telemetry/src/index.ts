export { healingCounters, measuring, metricsIn } from './metrics.ts';
export { createLogger, frameworkLogger, type ServiceLogger } from './logs.ts';
export { PROBE_PATHS, Probes, serveProbes } from './probes.ts';
