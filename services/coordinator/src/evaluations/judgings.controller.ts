import { NDJSON_TYPE, SubmissionsQuery } from '@ludus/contracts';
import { Controller, Header, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { accountOf } from '../access/admission.ts';
import { closeIfStalled, endOf, onEnd } from '../http/connections.ts';
import { FairQueue } from '../http/fair-queue.ts';
import { Answers, Api, Id, Query, Route, TakesForm, asCsv, streamed } from '../http/route.ts';
import { ClassUploadsService } from './class-uploads.service.ts';

const ZIP_TYPE = 'application/zip';

const ClassForm = z.object({
  file: z
    .array(z.file())
    .describe(
      "One zip, tar or tar.gz archive; or a part for each file of the class's folder, whose filename is its path",
    ),
});

@Controller()
export class JudgingsController {
  /** Each reads and draws every match of a judging. */
  private readonly feedbacks = new FairQueue({ total: 4, each: 1 });

  constructor(private readonly classes: ClassUploadsService) {}

  @Route('POST submissions', 'member')
  @TakesForm(ClassForm)
  // Or nginx would hold the lines back.
  @Header('x-accel-buffering', 'no')
  @Answers("Registers each of a class's submissions, with a line for each", NDJSON_TYPE)
  async upload(@Req() request: FastifyRequest, @Query(SubmissionsQuery) query: SubmissionsQuery) {
    return streamed(await this.classes.take(request, query.game), NDJSON_TYPE);
  }

  @Route('GET evaluations/:id/marks.csv', 'reader')
  @Answers("A judging's marks so far, with a row for each bot", 'text/csv')
  async marks(@Api() api: Api, @Id() id: string) {
    return asCsv(await api.judgings.marks(id));
  }

  @Route('GET evaluations/:id/feedback.zip', 'member')
  @Answers("A judging's feedback, with a folder for each bot", ZIP_TYPE)
  async feedback(@Api() api: Api, @Id() id: string, @Req() request: FastifyRequest) {
    const { raw } = request;
    onEnd(raw, (await this.feedbacks.take(accountOf(request), endOf(raw))).release);
    closeIfStalled(raw);
    return streamed(await api.judgings.feedback(id), ZIP_TYPE);
  }
}
