import { InputError, decodeText, enforceShape, messageOf, type Quotas } from '@ludus/contracts';
import type { IncomingMessage } from 'node:http';
import type { Turn } from './fair-queue.ts';

/** While others wait, a client must keep up this rate, and may fall so far behind it. */
const LEAST_BYTES_PER_MS = 256;
const PATIENCE_MS = 5000;
const CHECK_MS = 500;

export function parseJson(body: Uint8Array, quotas: Quotas): unknown {
  let document: unknown;
  try {
    const text = decodeText(body);
    document = text === '' ? undefined : JSON.parse(text);
  } catch (error) {
    throw new InputError(`the body is not JSON: ${messageOf(error)}`);
  }
  enforceShape(document, quotas);
  return document;
}

/** Nothing, if it takes longer. */
function within<Value>(ms: number, work: Promise<Value>): Promise<Value | undefined> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), ms);
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

/** A body as it arrives. Its client may be as slow as it likes, until someone else wants its `turn`. */
export async function* readBody(request: IncomingMessage, turn?: Turn): AsyncGenerator<Uint8Array> {
  // The connection must outlive a refusal, to carry it.
  const chunks = request.iterator({ destroyOnReturn: false }) as AsyncGenerator<Uint8Array, void>;
  const ask = () =>
    chunks.next().catch(() => {
      throw new InputError('the upload broke off');
    });
  let patienceMs = PATIENCE_MS;
  try {
    for (let next = ask(); ;) {
      const startedAt = performance.now();
      const step = await within(CHECK_MS, next);
      // A longer wait was for this process, and not for the client.
      patienceMs = Math.max(0, patienceMs - Math.min(CHECK_MS, performance.now() - startedAt));
      if (step?.done) return;
      if (patienceMs === 0 && turn?.isWanted())
        throw new InputError(
          'this upload is too slow while others wait; send it again',
          'too-often',
        );
      if (!step) continue;
      patienceMs = Math.min(PATIENCE_MS, patienceMs + step.value.length / LEAST_BYTES_PER_MS);
      yield step.value;
      next = ask();
    }
  } finally {
    // Some clients read no answer until they have sent everything.
    const discard = () => request.resume();
    chunks.return().then(discard, discard);
  }
}
