import {
  Acceptance,
  CallerInfo,
  ClassList,
  Invitation,
  InvitationOffer,
  InvitationRequest,
  InvitationSecret,
  NewInvitation,
  NewMember,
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

  @Route('POST invitations', 'admin')
  @Header('cache-control', 'no-store')
  @Answers('Makes a link by which people become members', NewInvitation, 201)
  createInvitation(@Api() api: Api, @Body(InvitationRequest) request: InvitationRequest) {
    return api.invitations.create(request);
  }

  @Route('GET invitations', 'admin')
  @Answers('The invitations, newest first, with who joined by each', pageOf(Invitation))
  listInvitations(@Api() api: Api, @Query(PageQuery) query: PageQuery) {
    return api.invitations.list(query);
  }

  @Route('DELETE invitations/:id', 'admin')
  @Answers('Revokes an invitation. Those who have joined stay')
  revokeInvitation(@Api() api: Api, @Id() id: string) {
    return api.invitations.revoke(id);
  }

  @Route('POST invitations/check', 'visitor', 'member')
  @Answers('Says whether a link still works, and uses nothing up', InvitationOffer)
  checkInvitation(@Api() api: Api, @Body(InvitationSecret) link: InvitationSecret) {
    return api.invitations.check(link);
  }

  @Route('POST invitations/accept', 'visitor', 'member')
  @Header('cache-control', 'no-store')
  @Answers('Makes a new member, and their token', NewMember, 201)
  acceptInvitation(@Api() api: Api, @Body(Acceptance) acceptance: Acceptance) {
    return api.invitations.accept(acceptance);
  }
}
