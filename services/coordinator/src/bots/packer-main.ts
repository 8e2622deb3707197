import { InputError, type BotUpload, type Quotas } from '@ludus/contracts';
import { GameCatalog } from '@ludus/games';
import { packSubmission, packUpload, rehearseBundling, type PackedBot } from '@ludus/programs';
import type { ChildProcess } from 'node:child_process';
import { subscribe } from 'node:diagnostics_channel';
import { once } from 'node:events';
import { ftruncateSync, readSync, writeFileSync } from 'node:fs';
import { Readable } from 'node:stream';
import { Worker } from 'node:worker_threads';
import { readSubmission, splitClass } from './packer-class.ts';
import {
  MAX_MESSAGE_LENGTH,
  SHARED_FD,
  SLOTS,
  measureUsage,
  type Order,
  type Orders,
  type Reply,
  type Results,
} from './packer-protocol.ts';
import { readUploadForm, type Form } from './upload-form.ts';

const CHUNK_BYTES = 64 * 1024;
const LARGEST_SLOT = 2 ** 31 - 1;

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

function startLimits({ packingSeconds, packingMb }: Quotas): void {
  const limitCpuMs = measureUsage(shared).cpuMs + 1000 * packingSeconds;
  Atomics.store(shared, SLOTS.limitCpuMs, Math.min(limitCpuMs, LARGEST_SLOT));
  setMemoryLimit(packingMb);
}

/** The archive that files came in, and the chunks that they were read from. */
function dropGarbage({ packingMb }: Quotas): void {
  if (measureUsage(shared).residentMb > packingMb / 3) gc?.();
}

function withForm<Value>(
  { contentType, size, quotas }: Orders['read'],
  work: (form: Form) => Promise<Value>,
): Promise<Value> {
  startLimits(quotas);
  const body = Readable.from(chunksOfForm(size), { objectMode: false });
  return work({ contentType, size, body }).finally(() => body.destroy());
}

async function read(order: Orders['read']): Promise<Results['read']> {
  const { quotas } = order;
  const upload = await withForm(order, (form) => readUploadForm(form, quotas));
  inHand = { upload, quotas };
  const { game, url, updateBotOf, origin } = upload;
  return { game, url, updateBotOf, origin };
}

function gameOf({ game }: Orders['pack']) {
  const facts = typeof game === 'string' ? catalog.findBundled(game) : catalog.addFacts(game);
  if (!facts) throw new Error('the packer has no such game');
  return facts;
}

async function handOver(bot: PackedBot): Promise<Results['packSubmission']> {
  await rehearseBundling(bot);
  ftruncateSync(SHARED_FD);
  writeFileSync(SHARED_FD, bot.bytes);
  return { hash: bot.hash, manifest: bot.manifest, size: bot.bytes.length };
}

async function pack(order: Orders['pack']): Promise<Results['pack']> {
  if (!inHand) throw new Error('the packer has no form');
  const { upload, quotas } = inHand;
  inHand = undefined;
  setMemoryLimit(quotas.packingMb);
  dropGarbage(quotas);
  const bot = await packUpload(gameOf(order), upload, quotas);
  return { name: bot.name, ...(await handOver(bot)) };
}

async function carryOut(order: Order): Promise<Results[keyof Results]> {
  if (order.kind === 'read') return read(order);
  if (order.kind === 'pack') return pack(order);
  const { quotas } = order;
  if (order.kind === 'split')
    return withForm(order, (form) => splitClass(form, quotas, () => dropGarbage(quotas)));
  startLimits(quotas);
  const { packed } = await packSubmission(gameOf(order), readSubmission(order.size), {}, quotas);
  return handOver(packed);
}

async function obey(order: Order): Promise<void> {
  await watching;
  const outcome = await carryOut(order).then(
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
