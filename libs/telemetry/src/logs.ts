import { InputError } from '@ludus/contracts';
import { destination, levels, pino, stdTimeFunctions, type Logger } from 'pino';

export type ServiceLogger = Logger;

/** One JSON object a line, on stdout. */
export function createLogger(level = 'info'): ServiceLogger {
  const known = [...Object.keys(levels.values), 'silent'];
  if (!known.includes(level))
    throw new InputError(`LUDUS_LOG_LEVEL must be one of ${known.join(', ')}, not "${level}"`);
  const formatters = { level: (label: string) => ({ level: label }) };
  return pino(
    { level, formatters, timestamp: stdTimeFunctions.isoTime },
    destination({ sync: true }),
  );
}

/** The shape that NestJS logs to. Its account of each module and route is only for debugging. */
export function frameworkLogger(logger: ServiceLogger) {
  const at =
    (level: 'debug' | 'warn' | 'error') =>
    (message: unknown, ...context: unknown[]) => {
      logger[level]({ context }, String(message));
    };
  return { log: at('debug'), warn: at('warn'), error: at('error') };
}
