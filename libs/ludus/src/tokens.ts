import {
  AccountName,
  InputError,
  accountKey,
  allItems,
  decodeText,
  type TokenInfo,
} from '@ludus/contracts';
import { readClassList } from './accounts/class-list.ts';
import type { Ludus } from './ludus.ts';

const MAX_LIST_MB = 1;

export async function readNames(input: AsyncIterable<Buffer>, column: string | undefined) {
  let bytes = Buffer.alloc(0);
  for await (const chunk of input) {
    bytes = Buffer.concat([bytes, chunk]);
    if (bytes.length > MAX_LIST_MB * 2 ** 20)
      throw new InputError(`a class list may take at most ${MAX_LIST_MB} MB`);
  }
  return readClassList(decodeText(bytes), column);
}

function tokensCalled(tokens: readonly TokenInfo[], text: string): TokenInfo[] {
  const key = accountKey(AccountName.safeParse(text).data ?? '');
  const byId = tokens.filter(({ id }) => id === key);
  const found = byId.length > 0 ? byId : tokens.filter(({ name }) => accountKey(name) === key);
  if (found.length > 0) return found;
  // A secret must not be repeated into a log.
  const what = text.startsWith('ludus_') ? 'that secret; give its' : `"${text}" as its`;
  throw new InputError(`no token goes by ${what} id or name, as "ludus tokens" lists them`);
}

/** Each text is a token's id, or a name for all of its tokens. None is revoked unless all are found. */
export async function* revokeTokens(ludus: Ludus, texts: readonly string[]) {
  const api = await ludus.api('change');
  const tokens = await allItems((query) => api.tokens.list(query));
  for (const token of new Set(texts.flatMap((text) => tokensCalled(tokens, text)))) {
    await api.tokens.revoke(token.id);
    yield token;
  }
}
