import {
  InputError,
  ServiceError,
  quotaError,
  type PackageBytes,
  type Quotas,
} from '@ludus/contracts';
import { openTemporaryFile } from '@ludus/evaluations';
import { killGroup } from '@ludus/programs';
import { fork, type ChildProcess } from 'node:child_process';
import type { FileHandle } from 'node:fs/promises';
import { EXCESSES, type Orders, type Reply, type Results } from './packer-protocol.ts';

declare const LUDUS_BUNDLE_URL: string;

/** A packer that has grown beyond this share of its limit is not used again, so that each upload has the rest. */
const REUSABLE_SHARE = 0.3;
const KEPT_STDERR = 2000;

export const inFile = (file: FileHandle, size: number): PackageBytes => ({
  size,
  async read(start, end) {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(end - start), 0, end - start, start);
    if (bytesRead < buffer.length) throw new Error('a temporary file has been cut short');
    return buffer;
  },
});

/** The coordinator's side of one packer process. It takes one order at a time. */
export class Packer {
  private readonly child: ChildProcess;
  /** Resolves with the reason, once the process has gone. */
  private readonly ended: Promise<Error>;
  private onReply: ((reply: Reply<unknown> | Error) => void) | undefined;
  private residentMb = 0;
  private hasEnded = false;

  private constructor(
    readonly file: FileHandle,
    private readonly quotas: Quotas,
  ) {
    this.child = fork(new URL('packer.js', LUDUS_BUNDLE_URL), {
      // V8 then collects garbage before the watchdog would count it.
      execArgv: ['--expose-gc', `--max-old-space-size=${Math.ceil(0.7 * quotas.packingMb)}`],
      stdio: ['ignore', 'pipe', 'pipe', file.fd, 'ipc'],
      detached: true,
    });
    let [stdout, stderr] = ['', ''];
    this.child.stdout?.on('data', (chunk) => (stdout += String(chunk)));
    this.child.stderr?.on(
      'data',
      (chunk) => (stderr = (stderr + String(chunk)).slice(0, KEPT_STDERR)),
    );
    this.child.on('message', (reply: Reply<unknown>) => this.onReply?.(reply));
    // Or esbuild would outlive a packer that has crashed.
    this.child.on('exit', () => killGroup(this.child));
    this.ended = new Promise((resolve) => {
      const end = (cause: string) => {
        const excess = /JavaScript heap out of memory/.test(stderr)
          ? 'packingMb'
          : EXCESSES.find((quota) => stdout === quota);
        const reason = excess
          ? quotaError(quotas, excess)
          : new ServiceError(`the process that unpacks uploads has ended (${cause})`, {
              cause: stderr,
            });
        this.hasEnded = true;
        this.onReply?.(reason);
        resolve(reason);
      };
      this.child.on('error', ({ message }) => end(message));
      this.child.on('close', (status, signal) => end(signal ?? `status ${String(status)}`));
    });
  }

  static async start(quotas: Quotas): Promise<Packer> {
    return new Packer(await openTemporaryFile(), quotas);
  }

  get isReusable(): boolean {
    return !this.hasEnded && this.residentMb <= REUSABLE_SHARE * this.quotas.packingMb;
  }

  async order<Kind extends keyof Orders>(kind: Kind, order: Orders[Kind]): Promise<Results[Kind]> {
    if (this.hasEnded) throw await this.ended;
    const reply = await new Promise<Reply<unknown> | Error>((resolve) => {
      this.onReply = resolve;
      // If it cannot be sent, the process is ending, and that will say why.
      this.child.send({ kind, ...order }, () => undefined);
    });
    if (reply instanceof Error) throw reply;
    this.residentMb = reply.residentMb;
    if ('result' in reply) return reply.result as Results[Kind];
    throw reply.refusal ? new InputError(reply.failure, reply.refusal) : new Error(reply.failure);
  }

  /** Resolves once its memory is free. */
  async close(): Promise<void> {
    if (!this.hasEnded) killGroup(this.child);
    await this.ended;
    await this.file.close();
  }
}
