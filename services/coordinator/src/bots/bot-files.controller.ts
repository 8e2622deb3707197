import { BotSettings, BotVersion, Hash, Text, UpdateBotOf, type LudusApi } from '@ludus/contracts';
import { makeArchive, unpackBot } from '@ludus/runners';
import { Controller, Get, Inject, Param, Post, Req, StreamableFile } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { Allow, Who } from '../access/access.guard.ts';
import type { Caller } from '../access/caller.ts';
import { readPackageAs } from '../access/packages.ts';
import { Answers, openApiSchema } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';
import { readUploadForm } from './upload-form.ts';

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

/** The routes that carry a bot's bytes. */
@Controller()
export class BotFilesController {
  constructor(
    @Inject(API) private readonly api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
  ) {}

  @Post('bots')
  @Allow('member')
  @ApiConsumes('multipart/form-data')
  @ApiBody({ schema: openApiSchema(UploadForm) })
  @Answers('Registers a version of a bot, unless its latest one is the same', BotVersion, 201)
  async upload(@Req() request: FastifyRequest, @Who() caller: Caller): Promise<BotVersion> {
    return caller.api.uploadBot(await readUploadForm(request, this.setup.quotas));
  }

  @Get('bots/:game/:bot/archive')
  @Allow('member')
  @Answers("A version's files as a tar.gz", ARCHIVE_TYPE)
  async archive(
    @Param('game', { schema: Text }) game: string,
    @Param('bot', { schema: Text }) bot: string,
    @Who() caller: Caller,
  ): Promise<StreamableFile> {
    const version = await this.api.findBot(game, bot);
    await caller.requireVersion(version);
    const { files } = unpackBot(await this.api.readPackage(version.hash));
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
  ): Promise<z.infer<typeof Source>> {
    const version = await this.api.findBot(game, bot);
    await caller.requireVersion(version);
    const { files } = unpackBot(await this.api.readPackage(version.hash));
    return {
      files: files.map(({ path, bytes }) => ({
        path,
        base64: Buffer.from(bytes).toString('base64'),
      })),
    };
  }

  @Get('packages/:hash')
  @Allow('member', 'worker')
  @Answers("A version's content, as workers fetch it", PACKAGE_TYPE)
  async package(
    @Param('hash', { schema: Hash }) hash: string,
    @Who() caller: Caller,
  ): Promise<StreamableFile> {
    return new StreamableFile(await readPackageAs(caller, hash), { type: PACKAGE_TYPE });
  }
}
