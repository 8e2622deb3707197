// Each of these answers is about its own caller, or goes to admins alone.

import type {
  CallerInfo,
  ClassList,
  NewToken,
  NewTokens,
  PageQuery,
  QuotaUse,
  TokenInfo,
  TokenRequest,
} from '@ludus/contracts';
import { SHOWN, builder, listOf, showPage, type Rules } from './answers/builder.ts';
import type { Caller } from './caller.ts';

const showUse = builder<QuotaUse['bots']>({ used: SHOWN, limit: SHOWN });

const showCaller = builder<CallerInfo>({
  role: SHOWN,
  name: SHOWN,
  open: SHOWN,
  mayRead: SHOWN,
  bots: listOf(builder<CallerInfo['bots'][number]>({ game: SHOWN, name: SHOWN })),
  quotas: builder<QuotaUse>({
    bots: showUse,
    storedMb: showUse,
    matches: showUse,
    running: showUse,
    slotSeconds: showUse,
  }),
});

const TOKEN: Rules<TokenInfo> = { id: SHOWN, name: SHOWN, role: SHOWN, createdAt: SHOWN };

const showToken = builder<TokenInfo>(TOKEN);

export const NEW_TOKEN: Rules<NewToken> = { ...TOKEN, token: SHOWN };

const showNewTokens = builder<NewTokens>({
  tokens: listOf(builder<NewToken>(NEW_TOKEN)),
});

export function accountMethods(caller: Caller) {
  const { tokens } = caller.stored;
  return {
    async me() {
      const { identity, context, mayRead, rules } = caller;
      const { role, name = null, hasWrongToken } = identity;
      if (hasWrongToken) throw caller.refusal();
      const open = rules.adminToken === undefined;
      const own = await context.member?.describe(context.store);
      return showCaller({ role, name, open, mayRead, bots: [], ...own }, await caller.visibility());
    },
    ...caller.allow(['admin'], {
      createTokens: async (request: TokenRequest) =>
        showNewTokens(await tokens.create(request), await caller.visibility()),
      namesIn: (list: ClassList) => tokens.namesIn(list),
      listTokens: async (query: PageQuery) =>
        showPage(await tokens.list(query), showToken, await caller.visibility()),
      revokeToken: (id: string) => tokens.revoke(id),
    }),
  };
}
