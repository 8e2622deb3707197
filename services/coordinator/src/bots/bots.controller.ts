import { BotQuery, BotVersion, Text, pageOf, type LudusApi, type Page } from '@ludus/contracts';
import { Controller, Get, Inject, Param, Query } from '@nestjs/common';
import { Public, Who } from '../http/route.ts';
import { showVersion } from '../../../../libs/ludus/src/access/answers/bots.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';

@Controller()
export class BotsController {
  constructor(@Inject(API) private readonly api: LudusApi) {}

  @Get('bots')
  @Public()
  @Answers('Versions of registered bots', pageOf(BotVersion))
  async list(
    @Query({ schema: BotQuery }) query: BotQuery,
    @Who() caller: Caller,
  ): Promise<Page<BotVersion>> {
    const { items, next } = await this.api.listBots(query);
    const page = { items: await caller.withOwners(items), next };
    return showPage(page, showVersion, await caller.visibility());
  }

  @Get('bots/:game/:bot')
  @Public()
  @Answers('The version that NAME, NAME@NUMBER or NAME@previous stands for', BotVersion)
  async find(
    @Param('game') game: string,
    @Param('bot', { schema: Text }) bot: string,
    @Who() caller: Caller,
  ): Promise<BotVersion> {
    return showVersion(await this.api.findBot(game, bot), await caller.visibility());
  }
}
