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
import { AdminOnly, Allow, Public, Who } from '../access/access.guard.ts';
import type { Caller } from '../access/caller.ts';
import { checkJoining, checkRetiring } from '../access/ladder-entries.ts';
import { Answers } from '../http/openapi.ts';
import { API, SETUP, type CoordinatorSetup } from '../setup.ts';

const Name = () => Param('name', { schema: Text });
const Bots = z.object({ bots: z.array(LadderBot) });
type Bots = z.infer<typeof Bots>;

async function shown<Full extends Bots>(caller: Caller, name: string, full: Full): Promise<Full> {
  const sight = await caller.sightOfLadder(name);
  return { ...full, bots: full.bots.map((bot) => sight.ladderBot(bot)) };
}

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
  create(@Body({ schema: LadderRequest }) request: LadderRequest): Promise<Ladder> {
    return this.ladders.create(request);
  }

  @Get()
  @Public()
  @Answers('Ladders, by name', pageOf(LadderListing))
  list(@Query({ schema: PageQuery }) query: PageQuery): Promise<Page<LadderListing>> {
    return this.ladders.list(query);
  }

  @Get(':name')
  @Public()
  @Answers('The leaderboard, with why each bot is or is not playing', Ladder)
  async get(@Name() name: string, @Who() caller: Caller): Promise<Ladder> {
    return shown(caller, name, await this.ladders.get(name));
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
    return (await caller.sightOfLadder(name)).ladderBot(record);
  }

  @Get(':name/cross-table')
  @Public()
  @Answers('Wins, draws and losses between the active bots', LadderCrossTable)
  crossTable(@Name() name: string): Promise<LadderCrossTable> {
    return this.ladders.crossTable(name);
  }

  @Get(':name/history')
  @Public()
  @Answers('Past ratings, of all bots or of one', LadderHistory)
  history(
    @Name() name: string,
    @Query({ schema: HistoryQuery }) query: HistoryQuery,
  ): Promise<LadderHistory> {
    return this.ladders.history(name, query);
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
    return shown(caller, name, await this.ladders.join(name, request));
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
    return shown(caller, name, await this.ladders.retire(name, request));
  }

  @Post(':name/pause')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Plays nothing until it is resumed', Ladder)
  pause(@Name() name: string): Promise<Ladder> {
    return this.ladders.pause(name);
  }

  @Post(':name/resume')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Plays on, with a new goal if one is given', Ladder)
  resume(
    @Name() name: string,
    @Body({ schema: GoalChange.default({}) }) goal: GoalChange,
  ): Promise<Ladder> {
    return this.ladders.resume(name, goal);
  }

  @Post(':name/rebuild')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Rates the ladder again from its log of results, and says whether that agrees', Rebuild)
  rebuild(@Name() name: string): Promise<Rebuild> {
    return this.ladders.rebuild(name);
  }

  @Delete(':name')
  @AdminOnly()
  @HttpCode(204)
  @Answers('Deletes a ladder with its results, replays and history', undefined, 204)
  delete(@Name() name: string): Promise<void> {
    return this.ladders.delete(name);
  }
}
