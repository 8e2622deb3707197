// Each of these answers is about its own caller, or goes to admins alone.

import type { CallerInfo, NewToken, NewTokens, QuotaUse, TokenInfo } from '@ludus/contracts';
import { SHOWN, builder, listOf, type Rules } from './builder.ts';

const showUse = builder<QuotaUse['bots']>({ used: SHOWN, limit: SHOWN });

export const showCaller = builder<CallerInfo>({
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

export const showToken = builder<TokenInfo>(TOKEN);

export const showNewTokens = builder<NewTokens>({
  tokens: listOf(builder<NewToken>({ ...TOKEN, token: SHOWN })),
});
