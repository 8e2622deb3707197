import { Book, BookQuery, Cases, InputError, enforceQuota, type BotFile } from '@ludus/contracts';
import { BOOK_LIMITS, CASE_LIMITS } from '@ludus/programs';
import { Controller, Inject, Req } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import * as z from 'zod';
import { accountOf, apiOf, isTrusted } from '../access/admission.ts';
import { readFormFiles } from '../bots/upload-form.ts';
import { readBody } from '../http/body.ts';
import { endOf } from '../http/connections.ts';
import { FairQueue } from '../http/fair-queue.ts';
import { Answers, Api, Query, Route, TakesForm } from '../http/route.ts';
import { SETUP, type CoordinatorSetup } from '../setup.ts';

/** The boundaries and headers of the most parts that a set can have. */
const HEADERS_MB = 5;

const CasesForm = z.object({
  file: z.array(z.file()).describe('One part for each case, whose filename is its name'),
});

const BookForm = z.object({ file: z.file().describe('A book as `ludus run --book` packs it') });

/** The inputs that take the place of seeds. */
@Controller()
export class CasesController {
  /** Each is held in memory. */
  private readonly uploads = new FairQueue({ total: 1, each: 1 });

  constructor(@Inject(SETUP) private readonly setup: CoordinatorSetup) {}

  @Route('POST cases', 'member')
  @TakesForm(CasesForm)
  @Answers('Stores a set of cases, whose hash a request may then give as `cases`', Cases, 201)
  add(@Req() request: FastifyRequest) {
    return this.take(request, 'the cases', CASE_LIMITS.allMb, (files) =>
      apiOf(request).cases.add(files),
    );
  }

  @Route('POST books', 'member')
  @TakesForm(BookForm)
  @Answers('Stores a book, whose hash a request may then give as `book`', Book, 201)
  addBook(@Req() request: FastifyRequest, @Query(BookQuery) query: BookQuery) {
    return this.take(request, 'the book', BOOK_LIMITS.packedMb, ([file]) =>
      apiOf(request).cases.addBook(file?.bytes ?? new Uint8Array(), query),
    );
  }

  @Route('GET books', 'member')
  @Answers('The book that the caller has uploaded from this source', Book)
  findBook(@Api() api: Api, @Query(BookQuery) query: BookQuery) {
    return api.cases.findBook(query);
  }

  private async take<Value>(
    request: FastifyRequest,
    what: string,
    mostMb: number,
    store: (files: BotFile[]) => Promise<Value>,
  ): Promise<Value> {
    const size = this.admitSize(request, what, mostMb);
    const turn = await this.uploads.take(accountOf(request), endOf(request.raw));
    try {
      const contentType = request.headers['content-type'] ?? '';
      const form = { contentType, size, body: Readable.from(readBody(request.raw, turn)) };
      // A set has limits of its own, which packing names.
      const quotas = { ...this.setup.quotas, botFiles: 2 * CASE_LIMITS.count, botMb: Infinity };
      return await store((await readFormFiles(form, quotas)).files);
    } finally {
      turn.release();
    }
  }

  private admitSize(request: FastifyRequest, what: string, mostMb: number): number {
    const size = Number(request.headers['content-length']);
    if (!request.isMultipart() || !Number.isInteger(size))
      throw new InputError(`send ${what} as multipart/form-data, with a Content-Length`);
    const megabytes = size / 2 ** 20 - HEADERS_MB;
    if (!isTrusted(request)) enforceQuota(this.setup.quotas, 'memberCasesMb', megabytes);
    if (megabytes > mostMb)
      throw new InputError(`${what} may take at most ${mostMb} MB in all`, 'too-large');
    return size;
  }
}
