// A form is received onto the disk at its client's pace. Only then does it wait for the packer, so a slow client
// keeps nobody from it. Its package goes from there into the store a part at a time.

import {
  InputError,
  ServiceError,
  messageOf,
  quotaError,
  type BotVersion,
  type Quota,
} from '@ludus/contracts';
import { openTemporaryFile } from '@ludus/evaluations';
import { piecesOf } from '@ludus/programs';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import type { FileHandle } from 'node:fs/promises';
import { accountOf, apiOf } from '../access/admission.ts';
import { readBody } from '../http/body.ts';
import { endOf } from '../http/connections.ts';
import { FairQueue } from '../http/fair-queue.ts';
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

export async function appendTo(file: FileHandle, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  for await (const piece of pieces) await file.appendFile(piece).catch(diskFailure);
}

/** A form on the disk. Its file is its receiver's to use, until `close`. */
export interface ReceivedForm {
  readonly file: FileHandle;
  readonly contentType: string;
  readonly size: number;
  readonly close: () => Promise<void>;
}

interface FormLimits {
  readonly quota: Quota;
  readonly largest: number;
  /** The bytes on the disk to set aside for it, if not its own size. */
  readonly room?: number;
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
    const { quotas } = this.setup;
    const form = await this.receive(request, { quota: 'botMb', largest: this.largestForm });
    return this.withPacker(request, piecesOf(inFile(form.file, form.size)), async (packer) => {
      const { contentType } = form;
      const fields = await packer.order('read', { contentType, size: form.size, quotas });
      return apiOf(request).bots.upload(fields.game, async (game) => {
        const { size, ...bot } = await packer.order('pack', { game });
        return { ...fields, ...bot, content: inFile(packer.file, size) };
      });
    }).finally(form.close);
  }

  async receive(request: FastifyRequest, limits: FormLimits): Promise<ReceivedForm> {
    const checkSize = (bytes: number) => {
      if (bytes > limits.largest) throw quotaError(this.setup.quotas, limits.quota);
    };
    const { headers, raw } = request;
    const announced = Number(headers['content-length'] ?? limits.largest);
    checkSize(announced);
    // A class would take all of its caller's share, who may be uploading its opponents meanwhile.
    const share = `${limits.quota} ${accountOf(request)}`;
    const space = await this.disk.take(share, endOf(raw), limits.room ?? announced);
    let file: FileHandle | undefined;
    const close = async () => {
      space.release();
      await file?.close();
    };
    try {
      file = await openTemporaryFile().catch(diskFailure);
      let size = 0;
      for await (const chunk of readBody(raw, space)) {
        checkSize((size += chunk.length));
        await file.appendFile(chunk).catch(diskFailure);
      }
      return { file, contentType: headers['content-type'] ?? '', size, close };
    } catch (error) {
      await close();
      throw error;
    }
  }

  /** Waits for the caller's turn, and puts `input` into the packer's file. */
  async withPacker<Value>(
    request: FastifyRequest,
    input: AsyncIterable<Uint8Array>,
    work: (packer: Packer) => Promise<Value>,
  ): Promise<Value> {
    const turn = await this.packing.take(accountOf(request), endOf(request.raw));
    return this.usePacker(async (packer) => {
      await appendTo(packer.file, input);
      return work(packer);
    }).finally(turn.release);
  }

  onApplicationShutdown(): Promise<void> {
    return this.closePacker();
  }

  private async usePacker<Value>(work: (packer: Packer) => Promise<Value>): Promise<Value> {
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
