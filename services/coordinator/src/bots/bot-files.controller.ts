import { BotSettings, BotVersion, ByteRange, Hash, UpdateBotOf, partOf } from '@ludus/contracts';
import { makeArchive, piecesOf, type StreamedFile } from '@ludus/programs';
import { Controller, Param, Req, StreamableFile } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { accountOf, apiOf, isTrusted } from '../access/admission.ts';
import { closeIfStalled, endOf, onEnd } from '../http/connections.ts';
import { FairQueue } from '../http/fair-queue.ts';
import { Answers, Bot, Game, Query, Route, TakesForm, streamed, type Api } from '../http/route.ts';
import { OriginFields } from './upload-form.ts';
import { UploadsService } from './uploads.service.ts';

/** Of all who share a worker's or an admin's token. Each takes about a megabyte. */
const TRUSTED_DOWNLOADS = 64;

const ARCHIVE_TYPE = 'application/gzip';
const PACKAGE_TYPE = 'application/vnd.msgpack';

const UploadForm = BotSettings.extend({
  game: z.string(),
  url: z.string().optional().describe('In place of files, for a bot that is already a service'),
  updateBotOf: UpdateBotOf.optional(),
  ...OriginFields.shape,
  file: z
    .array(z.file())
    .optional()
    .describe(
      "One part for each file, whose filename is its path in the bot's folder; or one zip, tar or tar.gz archive",
    ),
});

const Source = z.object({ files: z.array(z.object({ path: z.string(), base64: z.string() })) });

/** Safe in a header and as a file's name, whatever the bot is called. */
const folderOf = ({ name, version }: Pick<BotVersion, 'name' | 'version'>) =>
  `${name.replace(/[^A-Za-z0-9_]+/g, '-').replace(/^-|-$/g, '') || 'bot'}-${version}`;

async function* sourceOf(files: AsyncIterable<StreamedFile>): AsyncGenerator<string> {
  yield '{"files":[';
  let comma = '';
  for await (const { path, pieces } of files) {
    yield `${comma}{"path":${JSON.stringify(path)},"base64":"`;
    for await (const piece of pieces) yield Buffer.from(piece).toString('base64');
    yield '"}';
    comma = ',';
  }
  yield ']}';
}

/** The routes that carry a bot's bytes. None of them holds a whole bot. */
@Controller()
export class BotFilesController {
  private readonly downloads = new FairQueue({ total: Infinity, each: TRUSTED_DOWNLOADS });

  constructor(private readonly uploads: UploadsService) {}

  @Route('POST bots', 'member')
  @TakesForm(UploadForm)
  @Answers('Registers a version of a bot, unless its latest one is the same', BotVersion, 201)
  upload(@Req() request: FastifyRequest) {
    return this.uploads.take(request);
  }

  @Route('GET bots/:game/:bot/archive', 'member')
  @Answers("A version's files as a tar.gz", ARCHIVE_TYPE)
  async archive(@Req() request: FastifyRequest, @Game() game: string, @Bot() bot: string) {
    const source = await (await this.admit(request)).bots.openSource(game, bot);
    const folder = folderOf(source);
    return new StreamableFile(await makeArchive(folder, source.files), {
      type: ARCHIVE_TYPE,
      disposition: `attachment; filename="${folder}.tar.gz"`,
    });
  }

  @Route('GET bots/:game/:bot/source', 'member')
  @Answers("A version's files", Source)
  async source(@Req() request: FastifyRequest, @Param('game') game: string, @Bot() bot: string) {
    const { files } = await (await this.admit(request)).bots.openSource(game, bot);
    return streamed(sourceOf(files), 'application/json; charset=utf-8');
  }

  @Route('GET packages/:hash', 'member', 'worker')
  @Answers("A version's content, or a part of a book, as workers fetch it", PACKAGE_TYPE)
  async package(
    @Req() request: FastifyRequest,
    @Param('hash', { schema: Hash }) hash: string,
    @Query(ByteRange.partial()) range: Partial<ByteRange>,
  ) {
    const content = await (await this.admit(request)).bots.openPackage(hash);
    const { start, end } = partOf(content, range);
    return streamed(piecesOf(content, start, end), PACKAGE_TYPE, end - start);
  }

  /** A member's downloads count among their open requests. Workers must not be refused, so theirs wait. */
  private async admit(request: FastifyRequest): Promise<Api> {
    const { raw } = request;
    if (isTrusted(request))
      onEnd(raw, (await this.downloads.take(accountOf(request), endOf(raw))).release);
    closeIfStalled(raw);
    return apiOf(request);
  }
}
