import type { EvaluationProgress } from '@ludus/contracts';
import { Readable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 300;
/** A proxy closes a stream that is silent for long. */
const POLLS_PER_HEARTBEAT = 50;

/** Server-sent events: the progress whenever it changes, until the evaluation stops. */
export async function streamProgress(read: () => Promise<EvaluationProgress>): Promise<Readable> {
  // Before the status line is sent, so that an unknown evaluation is still an error.
  let progress = await read();
  async function* events() {
    for (let [sent, polls] = ['', 1]; !stream.destroyed; polls++) {
      const data = JSON.stringify(progress);
      if (data !== sent) yield `event: progress\ndata: ${data}\n\n`;
      else if (polls % POLLS_PER_HEARTBEAT === 0) yield ':\n\n';
      if (progress.status !== 'running') return;
      sent = data;
      await sleep(POLL_MS);
      progress = await read();
    }
  }
  const stream: Readable = Readable.from(events(), { objectMode: false });
  return stream;
}
