import {
  CallerInfo,
  ClassList,
  NewTokens,
  PageQuery,
  TokenInfo,
  TokenRequest,
  pageOf,
} from '@ludus/contracts';
import { Controller, Header } from '@nestjs/common';
import * as z from 'zod';
import { Answers, Api, Body, Id, Query, Route } from '../http/route.ts';

const Names = z.object({ names: z.array(z.string()) });

@Controller()
export class AccessController {
  @Route('GET me', 'member', 'worker', 'visitor')
  @Answers("Whose token this is, with a member's bots and quotas", CallerInfo)
  me(@Api() api: Api) {
    return api.accounts.me();
  }

  @Route('POST tokens', 'admin')
  @Header('cache-control', 'no-store')
  @Answers('Makes a token for each name', NewTokens, 201)
  create(@Api() api: Api, @Body(TokenRequest) request: TokenRequest) {
    return api.accounts.createTokens(request);
  }

  @Route('POST tokens/names', 'admin')
  @Answers('Reads the names in a class list, and makes no token', Names)
  namesIn(@Api() api: Api, @Body(ClassList) list: ClassList) {
    return api.accounts.namesIn(list);
  }

  @Route('GET tokens', 'admin')
  @Answers('The stored tokens by name, without their secrets', pageOf(TokenInfo))
  list(@Api() api: Api, @Query(PageQuery) query: PageQuery) {
    return api.accounts.listTokens(query);
  }

  @Route('DELETE tokens/:id', 'admin')
  @Answers("Revokes a token. Its member's bots and evaluations stay")
  revoke(@Api() api: Api, @Id() id: string) {
    return api.accounts.revokeToken(id);
  }
}
