// A class is split once, and its submissions then take the packer one at a time, between other people's uploads.

import { InputError, type SubmissionsLine } from '@ludus/contracts';
import type { FoundSubmission } from '@ludus/ludus/access';
import { piecesOf } from '@ludus/programs';
import { Inject, Injectable } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { apiOf } from '../access/admission.ts';
import { inFile } from '../bots/packer.ts';
import { UploadsService, appendTo, type ReceivedForm } from '../bots/uploads.service.ts';
import { closeIfStalled, endOf, onEnd } from '../http/connections.ts';
import { diagnose } from '../http/problem.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

/** Longer than any wait for the packer, so only a client that has stopped reading meets it. */
const STALLED_MS = 300_000;

@Injectable()
export class ClassUploadsService {
  constructor(
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
    private readonly uploads: UploadsService,
  ) {}

  /** What is wrong with the class as a whole is thrown, before the first line. */
  async take(request: FastifyRequest, game: string): Promise<AsyncIterable<string>> {
    if (!request.isMultipart()) throw new InputError('send the class as multipart/form-data');
    const { setup } = this;
    const { total, submissions } = await apiOf(request).judgings.takeClass(game, () =>
      this.receive(request),
    );
    const lineOf = (line: SubmissionsLine) => `${JSON.stringify(line)}\n`;
    async function* lines() {
      yield lineOf({ total });
      try {
        for await (const submission of submissions) yield lineOf(submission);
      } catch (err) {
        if (endOf(request.raw).aborted) return;
        yield lineOf({ error: (await diagnose(setup, err, request.url)).detail });
      }
    }
    return lines();
  }

  private async receive(request: FastifyRequest): Promise<FoundSubmission[]> {
    const { quotas, logger } = this.setup;
    const largest = quotas.classMb * 2 ** 20;
    const form = await this.uploads.receive(request, { quota: 'classMb', largest, room: largest });
    onEnd(request.raw, () => {
      form.close().catch((err: unknown) => logger.error({ err }, 'a file did not close'));
    });
    closeIfStalled(request.raw, STALLED_MS);
    return this.split(request, form);
  }

  /** The submissions take the form's place in its file. */
  private split(request: FastifyRequest, { file, contentType, size }: ReceivedForm) {
    const { quotas } = this.setup;
    const packAt =
      (start: number, end: number): FoundSubmission['pack'] =>
      (game, use) =>
        this.uploads.withPacker(request, piecesOf(inFile(file, end), start), async (packer) => {
          const order = { game, size: end - start, quotas };
          const { size: packed, ...bot } = await packer.order('packSubmission', order);
          return use({ ...bot, content: inFile(packer.file, packed) });
        });

    return this.uploads.withPacker(request, piecesOf(inFile(file, size)), async (packer) => {
      const submissions = await packer.order('split', { contentType, size, quotas });
      await file.truncate();
      const found: FoundSubmission[] = [];
      let filled = 0;
      for (const each of submissions) {
        const { name } = each;
        if ('problem' in each) {
          found.push({ name, pack: () => Promise.reject(new InputError(each.problem)) });
        } else {
          await appendTo(file, piecesOf(inFile(packer.file, each.end), each.start));
          found.push({ name, pack: packAt(filled, (filled += each.end - each.start)) });
        }
      }
      return found;
    });
  }
}
