import {
  BotQuery,
  BotSettings,
  BotVersion,
  Hash,
  Text,
  pageOf,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import { unpackBot } from '@ludus/runners';
import { Controller, Get, Inject, Param, Post, Query, Req, StreamableFile } from '@nestjs/common';
import { ApiBody, ApiConsumes } from '@nestjs/swagger';
import type { FastifyRequest } from 'fastify';
import * as z from 'zod';
import { Allow, Public, Who } from '../access/access.guard.ts';
import type { Caller } from '../access/caller.ts';
import { readPackageAs } from '../access/packages.ts';
import { Answers, openApiSchema } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';
import { readUploadForm } from './upload-form.ts';

const PACKAGE_TYPE = 'application/vnd.msgpack';

const UploadForm = BotSettings.extend({
  game: z.string(),
  url: z.string().optional().describe('In place of files, for a bot that is already a service'),
  file: z
    .array(z.file())
    .optional()
    .describe(
      "One part for each file, whose filename is its path in the bot's folder; or one zip, tar or tar.gz archive",
    ),
});

const Source = z.object({ files: z.array(z.object({ path: z.string(), base64: z.string() })) });

@Controller()
export class BotsController {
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

  @Get('bots')
  @Public()
  @Answers('Versions of registered bots', pageOf(BotVersion))
  async list(
    @Query({ schema: BotQuery }) query: BotQuery,
    @Who() caller: Caller,
  ): Promise<Page<BotVersion>> {
    const page = await this.api.listBots(query);
    return { ...page, items: await caller.withOwners(page.items) };
  }

  @Get('bots/:game/:bot')
  @Public()
  @Answers('The version that NAME, NAME@NUMBER or NAME@previous stands for', BotVersion)
  find(
    @Param('game') game: string,
    @Param('bot', { schema: Text }) bot: string,
  ): Promise<BotVersion> {
    return this.api.findBot(game, bot);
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
