// Waits that a deadline or a signal can end.

import { once } from 'node:events';
import { setImmediate as afterInput, setTimeout as sleep } from 'node:timers/promises';

/** Undefined if the time runs out first. */
export async function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  const done = new AbortController();
  // An answer that came in time may still be unread, if this process was busy.
  const late = sleep(ms, undefined, done).then(() => afterInput(undefined));
  return Promise.race([work, late]).finally(() => done.abort());
}

/** An abort calls `end`, which must make the work finish. Whatever the work then gives is not to be trusted. */
export async function endOnAbort<Value>(
  signal: AbortSignal,
  end: () => unknown,
  work: () => Promise<Value>,
): Promise<Value> {
  signal.throwIfAborted();
  signal.addEventListener('abort', end);
  return work().finally(() => {
    signal.removeEventListener('abort', end);
    signal.throwIfAborted();
  });
}

/** Callers who want the same at the same time share one piece of work, which stops when the last of them gives up. */
export class SharedWork<Value> {
  private readonly underWay = new Map<
    string,
    { result: Promise<Value>; stop: AbortController; callers: number }
  >();

  async join(
    key: string,
    signal: AbortSignal,
    begin: (stop: AbortSignal) => Promise<Value>,
  ): Promise<Value> {
    signal.throwIfAborted();
    const stop = new AbortController();
    const shared = this.underWay.get(key) ?? { result: begin(stop.signal), stop, callers: 0 };
    this.underWay.set(key, shared);
    shared.callers++;
    const done = new AbortController();
    const givenUp = once(signal, 'abort', done).then(() => Promise.reject(signal.reason as Error));
    try {
      return await Promise.race([shared.result, givenUp]);
    } finally {
      done.abort();
      if (--shared.callers === 0) {
        this.underWay.delete(key);
        if (signal.aborted) shared.stop.abort();
      }
    }
  }
}
