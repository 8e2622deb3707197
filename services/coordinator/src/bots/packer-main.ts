import { InputError, type BotUpload, type Quotas } from '@ludus/contracts';
import { GameCatalog } from '@ludus/games';
import { packUpload, rehearseBundling } from '@ludus/programs';
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { ftruncateSync, readSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import {
  SHARED_FD,
  SLOTS,
  measureUsage,
  type Order,
  type Orders,
  type Reply,
  type Results,
} from './packer-protocol.ts';
import { readUploadForm } from './upload-form.ts';

const CHUNK_BYTES = 64 * 1024;
const LARGEST_SLOT = 2 ** 31 - 1;
/** A message may quote any amount of an upload. */
const MAX_MESSAGE_LENGTH = 4000;

const shared = new Int32Array(new SharedArrayBuffer(4 * Object.keys(SLOTS).length));
const watching = once(
  new Worker(new URL('packer-watchdog.js', import.meta.url), { workerData: shared }),
  'message',
);

// esbuild is the only process that this one starts.
subscribe('child_process', (message) => {
  const child = (message as { process: ChildProcess }).process;
  child.once('spawn', () => Atomics.store(shared, SLOTS.esbuild, child.pid ?? 0));
});

const catalog = new GameCatalog();
let inHand: { upload: BotUpload; quotas: Quotas } | undefined;

function setMemoryLimit(megabytes: number): void {
  Atomics.store(shared, SLOTS.limitMb, megabytes);
  Atomics.notify(shared, SLOTS.limitMb);
}

function* chunksOfForm(size: number): Generator<Buffer> {
  for (let at = 0; at < size; at += CHUNK_BYTES) {
    const chunk = Buffer.alloc(CHUNK_BYTES);
    yield chunk.subarray(0, readSync(SHARED_FD, chunk, 0, CHUNK_BYTES, at));
  }
}

async function read({ contentType, size, quotas }: Orders['read']): Promise<Results['read']> {
  const limitCpuMs = measureUsage(shared).cpuMs + 1000 * quotas.packingSeconds;
  Atomics.store(shared, SLOTS.limitCpuMs, Math.min(limitCpuMs, LARGEST_SLOT));
  setMemoryLimit(quotas.packingMb);
  const body = Readable.from(chunksOfForm(size), { objectMode: false });
  const upload = await readUploadForm({ contentType, size, body }, quotas).finally(() =>
    body.destroy(),
  );
  inHand = { upload, quotas };
  const { game, url, updateBotOf, origin } = upload;
  return { game, url, updateBotOf, origin };
}

async function pack(order: Orders['pack']): Promise<Results['pack']> {
  const game =
    typeof order.game === 'string' ? catalog.findBundled(order.game) : catalog.addFacts(order.game);
  if (!inHand || !game) throw new Error('the packer has no form, or no such game');
  const { upload, quotas } = inHand;
  inHand = undefined;
  setMemoryLimit(quotas.packingMb);
  // The archive that the files came in, and the chunks that they were read from.
  if (measureUsage(shared).residentMb > quotas.packingMb / 3) gc?.();
  const bot = await packUpload(game, upload, quotas);
  await rehearseBundling(bot);
  ftruncateSync(SHARED_FD);
  writeFileSync(SHARED_FD, bot.bytes);
  return { name: bot.name, hash: bot.hash, manifest: bot.manifest, size: bot.bytes.length };
}

async function obey(order: Order): Promise<void> {
  await watching;
  const outcome = await (order.kind === 'read' ? read(order) : pack(order)).then(
    (result) => ({ result }),
    (error: unknown) =>
      error instanceof InputError
        ? { failure: error.message.slice(0, MAX_MESSAGE_LENGTH), refusal: error.code }
        : { failure: String((error as Error).stack ?? error) },
  );
  setMemoryLimit(0);
  process.send?.({
    ...outcome,
    residentMb: measureUsage(shared).residentMb,
  } satisfies Reply<unknown>);
}

process.on('message', (order: Order) => void obey(order));
process.on('disconnect', () => process.kill(-process.pid, 'SIGKILL'));
