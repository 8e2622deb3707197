import {
  GoalChange,
  HistoryQuery,
  JoinRequest,
  Ladder,
  LadderBot,
  LadderCrossTable,
  LadderHistory,
  LadderListing,
  LadderRecord,
  LadderRequest,
  PageQuery,
  Rebuild,
  RetireRequest,
  Text,
  pageOf,
  type LadderApi,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import {
  Body,
  Controller,
  Delete,
  Get,
  HttpCode,
  Inject,
  Param,
  Post,
  Query,
} from '@nestjs/common';
import * as z from 'zod';
import { AdminOnly, Allow, Public, Who } from '../http/route.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import {
  showHistory,
  showLadder,
  showLadderBots,
  showLadderCrossTable,
  showLadderListing,
  showLadderRecord,
  showRebuild,
} from '../../../../libs/ludus/src/access/answers/ladders.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { checkJoining, checkRetiring } from '../../../../libs/ludus/src/access/ladders.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';

const Name = () => Param('name', { schema: Text });
const Bots = z.object({ bots: z.array(LadderBot) });
type Bots = z.infer<typeof Bots>;

const shown = async (caller: Caller, ladder: Ladder) =>
  showLadder(ladder, await caller.visibilityOf(ladder.evaluation));

@Controller('ladders')
export class LaddersController {
  private readonly ladders: LadderApi;

  constructor(
    @Inject(API) api: LudusApi,
    @Inject(SETUP) private readonly setup: CoordinatorSetup,
  ) {
    this.ladders = api.ladders;
  }

  @Post()
  @AdminOnly()
  @Answers('Creates a ladder', Ladder, 201)
  async create(
    @Body({ schema: LadderRequest }) request: LadderRequest,
    @Who() caller: Caller,
  ): Promise<Ladder> {
    return shown(caller, await this.ladders.create(request));
  }

  @Get()
  @Public()
  @Answers('Ladders, by name', pageOf(LadderListing))
  async list(
    @Query({ schema: PageQuery }) query: PageQuery,
    @Who() caller: Caller,
  ): Promise<Page<LadderListing>> {
    return showPage(await this.ladders.list(query), showLadderListing, await caller.visibility());
  }

  @Get(':name')
  @Public()
  @Answers('The leaderboard, with why each bot is or is not playing', Ladder)
  async get(@Name() name: string, @Who() caller: Caller): Promise<Ladder> {
    return shown(caller, await this.ladders.get(name));
  }

  @Get(':name/bots/:bot')
  @Public()
  @Answers('One version of a bot, with its record against each opponent', LadderRecord)
  async record(
    @Name() name: string,
    @Param('bot', { schema: Text }) bot: string,
    @Who() caller: Caller,
  ): Promise<LadderRecord> {
    const record = await this.ladders.record(name, bot);
    return showLadderRecord(record, await caller.visibilityOfLadder(name));
  }

  @Get(':name/cross-table')
  @Public()
  @Answers('Wins, draws and losses between the active bots', LadderCrossTable)
  async crossTable(@Name() name: string, @Who() caller: Caller): Promise<LadderCrossTable> {
    const table = await this.ladders.crossTable(name);
    return showLadderCrossTable(table, await caller.visibilityOfLadder(name));
  }

  @Get(':name/history')
  @Public()
  @Answers('Past ratings, of all bots or of one', LadderHistory)
  async history(
    @Name() name: string,
    @Query({ schema: HistoryQuery }) query: HistoryQuery,
    @Who() caller: Caller,
  ): Promise<LadderHistory> {
    const history = await this.ladders.history(name, query);
    return showHistory(history, await caller.visibilityOfLadder(name));
  }

  @Post(':name/join')
  @Allow('member')
  @HttpCode(200)
  @Answers('Adds bots, or new versions of them, which play once they are built', Bots)
  async join(
    @Name() name: string,
    @Body({ schema: JoinRequest }) request: JoinRequest,
    @Who() caller: Caller,
  ): Promise<Bots> {
    await checkJoining(caller, name, request, this.setup.quotas);
    const joined = await caller.api.ladders.join(name, request);
    return showLadderBots(joined, await caller.visibilityOfLadder(name));
  }

  @Post(':name/retire')
  @Allow('member')
  @HttpCode(200)
  @Answers('Takes bots out of play, and keeps their results', Bots)
  async retire(
    @Name() name: string,
    @Body({ schema: RetireRequest }) request: RetireRequest,
    @Who() caller: Caller,
  ): Promise<Bots> {
    await checkRetiring(caller, name, request);
    const retired = await this.ladders.retire(name, request);
    return showLadderBots(retired, await caller.visibilityOfLadder(name));
  }

  @Post(':name/pause')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Plays nothing until it is resumed', Ladder)
  async pause(@Name() name: string, @Who() caller: Caller): Promise<Ladder> {
    return shown(caller, await this.ladders.pause(name));
  }

  @Post(':name/resume')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Plays on, with a new goal if one is given', Ladder)
  async resume(
    @Name() name: string,
    @Body({ schema: GoalChange.default({}) }) goal: GoalChange,
    @Who() caller: Caller,
  ): Promise<Ladder> {
    return shown(caller, await this.ladders.resume(name, goal));
  }

  @Post(':name/rebuild')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Rates the ladder again from its log of results, and says whether that agrees', Rebuild)
  async rebuild(@Name() name: string, @Who() caller: Caller): Promise<Rebuild> {
    return showRebuild(await this.ladders.rebuild(name), await caller.visibility());
  }

  @Delete(':name')
  @AdminOnly()
  @HttpCode(204)
  @Answers('Deletes a ladder with its results, replays and history', undefined, 204)
  delete(@Name() name: string): Promise<void> {
    return this.ladders.delete(name);
  }
}
