import { ServiceError, type Logger } from '@ludus/contracts';
import { setTimeout as sleep } from 'node:timers/promises';

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 1000;

/** Tries again while a server cannot be used, for at most `waitMs`. Each new reason is logged once. */
export async function patiently<Value>(
  waitMs: number,
  logger: Logger,
  reach: () => Promise<Value>,
): Promise<Value> {
  const giveUpAt = performance.now() + waitMs;
  for (
    let pauseMs = FIRST_PAUSE_MS, told = '';
    ;
    pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)
  ) {
    try {
      return await reach();
    } catch (error) {
      if (!(error instanceof ServiceError) || performance.now() >= giveUpAt) throw error;
      if (error.message !== told) logger.info({ reason: error.message }, 'waiting to start');
      told = error.message;
    }
    await sleep(pauseMs);
  }
}
