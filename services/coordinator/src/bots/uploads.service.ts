// A form is received onto the disk at its client's pace. Only then does it wait for the packer, so a slow client
// keeps nobody from it. Its package goes from there into the store a part at a time.

import {
  InputError,
  ServiceError,
  messageOf,
  quotaError,
  type BotVersion,
  type PackageBytes,
} from '@ludus/contracts';
import { openTemporaryFile } from '@ludus/evaluations';
import { piecesOf } from '@ludus/programs';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { FileHandle } from 'node:fs/promises';
import { accountOf, apiOf } from '../access/admission.ts';
import { readBody } from '../http/body.ts';
import { endOf } from '../http/connections.ts';
import { FairQueue, type Turn } from '../http/fair-queue.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';
import { Packer, inFile } from './packer.ts';

/** A part's boundary and headers, with the longest path. */
const BYTES_PER_PART = 1300;
/** How many of the largest forms may be on the disk, in all and of one caller. */
const FORMS_ON_DISK = { total: 16, each: 2 };
const IDLE_MS = 60_000;

function diskFailure(error: unknown): never {
  const message = `cannot keep the upload in the temporary folder: ${messageOf(error)}`;
  throw new ServiceError(message, { cause: error });
}

@Injectable()
export class UploadsService implements OnApplicationShutdown {
  private readonly largestForm: number;
  private readonly disk: FairQueue;
  private readonly packing = new FairQueue({ total: 1, each: 1 });
  private packer: Packer | undefined;
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(@Inject(SETUP) private readonly setup: CoordinatorSetup) {
    const { botMb, botFiles, manifestKb } = setup.quotas;
    this.largestForm = botMb * 2 ** 20 + botFiles * BYTES_PER_PART + manifestKb * 1024;
    this.disk = new FairQueue({
      total: FORMS_ON_DISK.total * this.largestForm,
      each: FORMS_ON_DISK.each * this.largestForm,
    });
  }

  async take(request: FastifyRequest): Promise<BotVersion> {
    if (!request.isMultipart()) throw new InputError('send the bot as multipart/form-data');
    const [account, ended] = [accountOf(request), endOf(request.raw)];
    const announced = Number(request.headers['content-length'] ?? this.largestForm);
    this.checkSize(announced);
    const space = await this.disk.take(account, ended, announced);
    let file: FileHandle | undefined;
    try {
      file = await openTemporaryFile().catch(diskFailure);
      const form = await this.receive(request, file, space);
      const turn = await this.packing.take(account, ended);
      return await this.withPacker((packer) => this.register(request, form, packer)).finally(
        turn.release,
      );
    } finally {
      space.release();
      await file?.close();
    }
  }

  onApplicationShutdown(): Promise<void> {
    return this.closePacker();
  }

  private checkSize(bytes: number): void {
    if (bytes > this.largestForm) throw quotaError(this.setup.quotas, 'botMb');
  }

  private async receive({ raw }: FastifyRequest, file: FileHandle, space: Turn) {
    let size = 0;
    for await (const chunk of readBody(raw, space)) {
      this.checkSize((size += chunk.length));
      await file.appendFile(chunk).catch(diskFailure);
    }
    return inFile(file, size);
  }

  private async register(request: FastifyRequest, form: PackageBytes, packer: Packer) {
    const { quotas } = this.setup;
    for await (const piece of piecesOf(form))
      await packer.file.appendFile(piece).catch(diskFailure);
    const contentType = request.headers['content-type'] ?? '';
    const fields = await packer.order('read', { contentType, size: form.size, quotas });
    return apiOf(request).bots.upload(fields.game, async (game) => {
      const { size, ...bot } = await packer.order('pack', { game });
      return { ...fields, ...bot, content: inFile(packer.file, size) };
    });
  }

  private async withPacker<Value>(work: (packer: Packer) => Promise<Value>): Promise<Value> {
    clearTimeout(this.idleTimer);
    if (!this.packer?.isReusable) await this.closePacker();
    const packer = (this.packer ??= await Packer.start(this.setup.quotas).catch(diskFailure));
    try {
      return await work(packer);
    } finally {
      // A bot's source must not stay in the file.
      await (packer.isReusable ? packer.file.truncate() : this.closePacker());
      this.idleTimer = setTimeout(() => void this.closePacker(), IDLE_MS).unref();
    }
  }

  private async closePacker(): Promise<void> {
    const { packer } = this;
    this.packer = undefined;
    await packer?.close();
  }
}
