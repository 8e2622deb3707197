import {
  CallerInfo,
  ClassList,
  NewTokens,
  PageQuery,
  TokenInfo,
  TokenRequest,
  pageOf,
  type LudusApi,
  type Page,
} from '@ludus/contracts';
import {
  Body,
  Controller,
  Delete,
  Get,
  Header,
  HttpCode,
  Inject,
  Post,
  Query,
} from '@nestjs/common';
import * as z from 'zod';
import { Id } from '../http/id-param.ts';
import { Answers } from '../http/openapi.ts';
import { API } from '../setup.ts';
import { AdminOnly, Allow, Who } from '../http/route.ts';
import { showCaller, showNewTokens, showToken } from '../../../../libs/ludus/src/access/answers/accounts.ts';
import { showPage } from '../../../../libs/ludus/src/access/answers/builder.ts';
import type { Caller } from '../../../../libs/ludus/src/access/caller.ts';

const Names = z.object({ names: z.array(z.string()) });

@Controller()
export class AccessController {
  constructor(@Inject(API) private readonly api: LudusApi) {}

  @Get('me')
  @Allow('member', 'worker', 'visitor')
  @Answers("Whose token this is, with a member's bots and quotas", CallerInfo)
  async me(@Who() caller: Caller): Promise<CallerInfo> {
    return showCaller(await caller.describe(), await caller.visibility());
  }

  @Post('tokens')
  @AdminOnly()
  @Header('cache-control', 'no-store')
  @Answers('Makes a token for each name', NewTokens, 201)
  async create(
    @Body({ schema: TokenRequest }) request: TokenRequest,
    @Who() caller: Caller,
  ): Promise<NewTokens> {
    return showNewTokens(await this.api.tokens.create(request), await caller.visibility());
  }

  @Post('tokens/names')
  @AdminOnly()
  @HttpCode(200)
  @Answers('Reads the names in a class list, and makes no token', Names)
  namesIn(@Body({ schema: ClassList }) list: ClassList): Promise<z.infer<typeof Names>> {
    return this.api.tokens.namesIn(list);
  }

  @Get('tokens')
  @AdminOnly()
  @Answers('The stored tokens by name, without their secrets', pageOf(TokenInfo))
  async list(
    @Query({ schema: PageQuery }) query: PageQuery,
    @Who() caller: Caller,
  ): Promise<Page<TokenInfo>> {
    return showPage(await this.api.tokens.list(query), showToken, await caller.visibility());
  }

  @Delete('tokens/:id')
  @AdminOnly()
  @HttpCode(204)
  @Answers("Revokes a token. Its member's bots and evaluations stay", undefined, 204)
  revoke(@Id() id: string): Promise<void> {
    return this.api.tokens.revoke(id);
  }
}
