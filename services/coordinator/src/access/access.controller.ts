import {
  CallerInfo,
  ClassList,
  NewTokens,
  TokenInfo,
  TokenRequest,
  pageOf,
  type PageQuery,
} from '@ludus/contracts';
import type { CallerApi } from '@ludus/ludus/access';
import { Body, Controller, Header } from '@nestjs/common';
import * as z from 'zod';
import { Answers, Api, Paging, Path, Route } from '../http/route.ts';

const Names = z.object({ names: z.array(z.string()) });

@Controller()
export class AccessController {
  @Route('GET me', 'member', 'worker', 'visitor')
  @Answers("Whose token this is, with a member's bots and quotas", CallerInfo)
  me(@Api() api: CallerApi) {
    return api.accounts.me();
  }

  @Route('POST tokens', 'admin')
  @Header('cache-control', 'no-store')
  @Answers('Makes a token for each name', NewTokens, 201)
  create(@Api() api: CallerApi, @Body({ schema: TokenRequest }) request: TokenRequest) {
    return api.accounts.createTokens(request);
  }

  @Route('POST tokens/names', 'admin')
  @Answers('Reads the names in a class list, and makes no token', Names)
  namesIn(@Api() api: CallerApi, @Body({ schema: ClassList }) list: ClassList) {
    return api.accounts.namesIn(list);
  }

  @Route('GET tokens', 'admin')
  @Answers('The stored tokens by name, without their secrets', pageOf(TokenInfo))
  list(@Api() api: CallerApi, @Paging() query: PageQuery) {
    return api.accounts.listTokens(query);
  }

  @Route('DELETE tokens/:id', 'admin')
  @Answers("Revokes a token. Its member's bots and evaluations stay")
  revoke(@Api() api: CallerApi, @Path('id') id: string) {
    return api.accounts.revokeToken(id);
  }
}
