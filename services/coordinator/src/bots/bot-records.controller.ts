import {
  BotDeletion,
  BotRecord,
  Build,
  CheckedVersion,
  LatestQuery,
  PageQuery,
  PlayedIn,
  PlayedInQuery,
  RecordQuery,
  Text,
  makeBotReference,
  pageOf,
  type BotVersion,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import { Controller, Delete, Get, HttpCode, Inject, Param, Post, Query } from '@nestjs/common';
import { Allow, Public, Who } from '../http/route.ts';
import {
  showBotDeletion,
  showBotRecord,
  showBuild,
  showCheckedVersion,
  showPlayedIn,
} from '../../../../libs/ludus/src/access/answers/bots.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';

const Game = () => Param('game', { schema: Text });
const Bot = () => Param('bot', { schema: Text });

async function shown(caller: Caller, { items, next }: Page<CheckedVersion>) {
  const page = { items: await caller.withOwners(items), next };
  return showPage(page, showCheckedVersion, await caller.visibility());
}

@Controller('bots')
export class BotRecordsController {
  constructor(@Inject(API) private readonly api: LudusApi) {}

  @Get('latest')
  @Public()
  @Answers('The latest version of each bot, by game and name', pageOf(CheckedVersion))
  async latest(
    @Query({ schema: LatestQuery }) query: LatestQuery,
    @Who() caller: Caller,
  ): Promise<Page<CheckedVersion>> {
    return shown(caller, await this.api.bots.latest(query));
  }

  @Get(':game/:bot/versions')
  @Public()
  @Answers("A bot's versions, newest first, and whether each builds", pageOf(CheckedVersion))
  async versions(
    @Game() game: string,
    @Bot() name: string,
    @Query({ schema: PageQuery }) query: PageQuery,
    @Who() caller: Caller,
  ): Promise<Page<CheckedVersion>> {
    return shown(caller, await this.api.bots.versions(game, name, query));
  }

  @Get(':game/:bot/record')
  @Public()
  @Answers("A bot's results against each opponent, and its faults by kind", BotRecord)
  async record(
    @Game() game: string,
    @Bot() name: string,
    @Query({ schema: RecordQuery }) query: RecordQuery,
    @Who() caller: Caller,
  ): Promise<BotRecord> {
    const record = await this.api.bots.record(game, name, query);
    const latest = await this.latestOf(game, name);
    const visibility = await caller.visibility();
    return showBotRecord(record, { visibility, game: latest.game, name });
  }

  @Get(':game/:bot/evaluations')
  @Public()
  @Answers('The evaluations that a bot is in, newest first', pageOf(PlayedIn))
  async playedIn(
    @Game() game: string,
    @Bot() name: string,
    @Query({ schema: PlayedInQuery }) query: PlayedInQuery,
    @Who() caller: Caller,
  ): Promise<Page<PlayedIn>> {
    const page = await this.api.bots.playedIn(game, name, query);
    return showPage(page, showPlayedIn, await caller.visibility());
  }

  @Get(':game/:bot/build')
  @Allow('member')
  @Answers("What a version's latest build said", Build)
  async build(@Game() game: string, @Bot() bot: string, @Who() caller: Caller): Promise<Build> {
    const reference = makeBotReference(await this.own(game, bot, caller));
    return showBuild(await this.api.bots.build(game, reference), await caller.visibility());
  }

  @Post(':game/:bot/build')
  @Allow('member')
  @HttpCode(202)
  @Answers('Has a worker build a version, without playing it', Build, 202)
  async check(@Game() game: string, @Bot() bot: string, @Who() caller: Caller): Promise<Build> {
    const reference = makeBotReference(await this.own(game, bot, caller));
    return showBuild(await caller.api.bots.check(game, reference), await caller.visibility());
  }

  @Delete(':game/:bot')
  @Allow('member')
  @Answers("Erases a bot's source, logs, builds and name. Its results stay", BotDeletion)
  async delete(
    @Game() game: string,
    @Bot() name: string,
    @Who() caller: Caller,
  ): Promise<BotDeletion> {
    await caller.requireBot(await this.latestOf(game, name));
    return showBotDeletion(await caller.api.bots.delete(game, name), await caller.visibility());
  }

  private async latestOf(game: string, name: string): Promise<BotVersion> {
    const { items } = await this.api.bots.versions(game, name, { limit: 1 });
    return items[0] ?? this.api.findBot(game, makeBotReference({ name, version: 'latest' }));
  }

  private async own(game: string, reference: string, caller: Caller): Promise<BotVersion> {
    const version = await this.api.findBot(game, reference);
    await caller.requireVersion(version);
    return version;
  }
}
