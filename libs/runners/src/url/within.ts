import { setImmediate as afterInput, setTimeout as sleep } from 'node:timers/promises';

/** Undefined if the time runs out first. */
export async function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  const done = new AbortController();
  // An answer that came in time may still be unread, if this process was busy.
  const late = sleep(ms, undefined, done).then(() => afterInput(undefined));
  return Promise.race([work, late]).finally(() => done.abort());
}
