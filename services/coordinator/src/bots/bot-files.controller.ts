import {
  BotSettings,
  BotVersion,
  Hash,
  Text,
  UpdateBotOf,
  type LudusApi,
  type PackageBytes,
} from '@ludus/contracts';
import { BotRegistry } from '@ludus/evaluations';
import { filesOf, makeArchive, piecesOf, type StreamedFile } from '@ludus/programs';
import { Controller, Get, Inject, Param, Post, Req, StreamableFile } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import { Readable } from 'node:stream';
import * as z from 'zod';
import { Allow, Who } from '../http/route.ts';
import { showVersion } from '../../../../libs/ludus/src/access/answers/bots.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { accountOf, isTrusted } from '../access/admission.ts';
import { requirePackage } from '../../../../libs/ludus/src/access/bots.ts';
import { endOf, onEnd } from '../http/connections.ts';
import { FairQueue } from '../http/fair-queue.ts';
import { inlineSchema } from '../http/openapi-schemas.ts';
import { Answers } from '../http/openapi.ts';
import { TakesOwnTurns } from '../http/turns.interceptor.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';
import { UploadsService } from './uploads.service.ts';

/** Of all who share a worker's or an admin's token. Each takes about a megabyte. */
const TRUSTED_DOWNLOADS = 64;
const STALLED_MS = 60_000;

const ARCHIVE_TYPE = 'application/gzip';
const PACKAGE_TYPE = 'application/vnd.msgpack';

const UploadForm = BotSettings.extend({
  game: z.string(),
  url: z.string().optional().describe('In place of files, for a bot that is already a service'),
  updateBotOf: UpdateBotOf.optional(),
  file: z
    .array(z.file())
    .optional()
    .describe(
      "One part for each file, whose filename is its path in the bot's folder; or one zip, tar or tar.gz archive",
    ),
});

const Source = z.object({ files: z.array(z.object({ path: z.string(), base64: z.string() })) });

/** Safe in a header and as a file's name, whatever the bot is called. */
const folderOf = ({ name, version }: BotVersion) =>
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

const streamOf = (chunks: AsyncIterable<Uint8Array | string>) =>
  Readable.from(chunks, { objectMode: false });

/** The routes that carry a bot's bytes. None of them holds a whole bot. */
@Controller()
export class BotFilesController {
  private readonly registry: BotRegistry;
  private readonly downloads = new FairQueue({ total: Infinity, each: TRUSTED_DOWNLOADS });

  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) { store, quotas }: CoordinatorSetup,
    private readonly uploads: UploadsService,
  ) {
    this.registry = new BotRegistry(store, quotas);
  }

  @Post('bots')
  @Allow('member')
  @ApiConsumes('multipart/form-data')
  @ApiBody({ schema: inlineSchema(UploadForm) })
  @Answers('Registers a version of a bot, unless its latest one is the same', BotVersion, 201)
  @TakesOwnTurns()
  async upload(@Req() request: FastifyRequest, @Who() caller: Caller): Promise<BotVersion> {
    return showVersion(await this.uploads.take(request), await caller.visibility());
  }

  @Get('bots/:game/:bot/archive')
  @Allow('member')
  @Answers("A version's files as a tar.gz", ARCHIVE_TYPE)
  async archive(
    @Param('game', { schema: Text }) game: string,
    @Param('bot', { schema: Text }) bot: string,
    @Who() caller: Caller,
    @Req() request: FastifyRequest,
  ): Promise<StreamableFile> {
    const version = await this.api.findBot(game, bot);
    await caller.requireVersion(version);
    const files = filesOf(await this.open(version.hash, request));
    const folder = folderOf(version);
    return new StreamableFile(await makeArchive(folder, files), {
      type: ARCHIVE_TYPE,
      disposition: `attachment; filename="${folder}.tar.gz"`,
    });
  }

  @Get('bots/:game/:bot/source')
  @Allow('member')
  @Answers("A version's files", Source)
  async source(
    @Param('game') game: string,
    @Param('bot', { schema: Text }) bot: string,
    @Who() caller: Caller,
    @Req() request: FastifyRequest,
  ): Promise<StreamableFile> {
    const version = await this.api.findBot(game, bot);
    await caller.requireVersion(version);
    const files = filesOf(await this.open(version.hash, request));
    return new StreamableFile(streamOf(sourceOf(files)), {
      type: 'application/json; charset=utf-8',
    });
  }

  @Get('packages/:hash')
  @Allow('member', 'worker')
  @Answers("A version's content, as workers fetch it", PACKAGE_TYPE)
  async package(
    @Param('hash', { schema: Hash }) hash: string,
    @Who() caller: Caller,
    @Req() request: FastifyRequest,
  ): Promise<StreamableFile> {
    const content = await this.open(hash, request);
    await requirePackage(caller, hash, content);
    return new StreamableFile(streamOf(piecesOf(content)), {
      type: PACKAGE_TYPE,
      length: content.size,
    });
  }

  /** A member's downloads count among their open requests. Workers must not be refused, so theirs wait. */
  private async open(hash: string, request: FastifyRequest): Promise<PackageBytes> {
    const { raw } = request;
    if (isTrusted(request))
      onEnd(raw, (await this.downloads.take(accountOf(request), endOf(raw))).release);
    if (!endOf(raw).aborted) raw.socket.setTimeout(STALLED_MS);
    return this.registry.openPackage(hash);
  }
}
